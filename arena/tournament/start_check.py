"""The start-up check of a whole field: who plays, who is left out, and whether the run can go
on."""

from collections.abc import Callable

from arena.errors import InputError
from arena.formats import format_of
from arena.referee.jobs import StartCheck, StartResult
from arena.results.engines import newest_versions
from arena.tournament.field import Field
from arena.workers.dispatch import Dispatcher


def check_field(
    field: Field, dispatcher: Dispatcher, tolerant: bool, warn: Callable[[str], None]
) -> None:
    """A broken entry is always left out, and any other engine only if `tolerant`."""
    manifest, due = field.manifest, field.unchecked
    field.unchecked, failed = [], {}
    for results in dispatcher.run(map(StartCheck, due)):
        for result in results:
            assert isinstance(result, StartResult)
            field.checked(result)
            failed[result.engine] = result.problem
    if dispatcher.interrupts.stopping:
        return
    latest = {engine.name for engine in newest_versions(manifest.engines).values()}
    ranges = {name for name, program in field.plan.entrants.items() if program.is_range}
    told = [e for e in manifest.engines if e.entrant in ranges or e.name in latest]
    broken = [e for e in told if (failed.get(e.name) or e.excluded) and not e.withdrawn]
    listing = "".join(f"\n  {e.name}: {failed.get(e.name) or e.excluded}" for e in broken)
    tried = {*due, *field.offered}
    listed = {name for name, program in field.plan.entrants.items() if not program.handed_in}
    fatal = [e for e in broken if e.entrant in listed and {e.name, e.entrant} & tried]
    fatal = [e for e in fatal if e.name in latest]  # a range plays on without an earlier commit
    if fatal and not tolerant:
        raise InputError(f"{len(broken)} engine(s) failed the start-up check:{listing}")
    try:
        format_of(manifest).check()
    except InputError as error:
        cause = f"the tournament cannot be played without these engines:{listing}"
        raise InputError(cause if broken else str(error)) from None
    if broken:
        warn(f"these engines failed the start-up check:{listing}")
    if staying := [engine.name for engine in broken if not engine.excluded]:
        warn(f"{', '.join(staying)} began this run, and may forfeit the rest")
    if excluded := [engine.name for engine in broken if engine.excluded]:
        warn(f"playing without {', '.join(excluded)}")
