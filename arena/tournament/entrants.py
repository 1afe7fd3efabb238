"""From the file's `engines`, and from what was handed in, to the programs that they describe."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

from arena.config.document import Document
from arena.config.model import CommonKeys, Engine
from arena.contest.hand_ins import HandIns
from arena.contest.program import HandedIn
from arena.errors import InputError, unknown
from arena.programs import program_for
from arena.programs.base import Program
from arena.programs.names import engine_names
from arena.tournament.qualifiers import Qualifiers


def is_bare(own: Engine) -> bool:
    """Whether it only sets keys for a program that is named elsewhere."""
    return not (own.command or own.builtin or own.entry or own.earlier_run)


def keys_for_entry(config: CommonKeys, name: str) -> Engine:
    """What the file sets for the entry of this name."""
    return next((own for own in config.engines if own.name == name and is_bare(own)), Engine())


def _handed_in(config: CommonKeys, hand_ins: HandIns) -> dict[str, Program]:
    until = config.uploads.until.timestamp() if config.uploads and config.uploads.until else None
    deadlines = hand_ins.roster.deadlines(until) if hand_ins.roster else {}
    return {
        name: dataclasses.replace(
            HandedIn.of(name, (), keys_for_entry(config, name), config.engine_defaults),
            shelf=shelf,
            deadline=deadlines.get(name),
            since=hand_ins.since.get(name, 0),
        )
        for name, shelf in hand_ins.shelves().items()
    }


def read_entrants(
    document: Document,
    config: CommonKeys,
    base: Path,
    qualifiers: Mapping[int, Qualifiers],
    hand_ins: HandIns | None,
) -> dict[str, Program]:
    """`qualifiers` are by their place in `engines`. Without `hand_ins`, entries are left aside."""
    defaults, entries = config.engine_defaults, _handed_in(config, hand_ins) if hand_ins else {}
    enrolled = hand_ins.roster.teams() if hand_ins and hand_ins.roster else {}
    elsewhere = set(enrolled).union(*(one.known for one in qualifiers.values()))
    programs: dict[str, Program] = {}

    def described(place: int, name: str, own: Engine) -> list[Program]:
        if own.earlier_run:
            return qualifiers[place].programs
        if own.top:
            raise InputError("'top' is for 'from', which names an earlier run")
        if name in enrolled and not is_bare(own):
            raise InputError(f"{name!r} is also on the roster: give one of them another name")
        if config.uploads and name in enrolled and own.sandbox is False:
            raise InputError("'uploads' cannot go with 'sandbox: false' for an entrant")
        if own.name and is_bare(own):
            if name in entries:
                return [entries.pop(name)]
            if name in enrolled or (config.takes_entries and not hand_ins):
                return []
            if own.withdrawn and name in elsewhere:
                return []
            # A slip in the name of one who is withdrawn would let it play after all.
            if (own.withdrawn and qualifiers) or (
                enrolled and not (defaults.command or defaults.builtin)
            ):
                raise unknown("entrant" if enrolled else "engine", name, sorted(elsewhere))
        return [program_for(name, own, defaults, base)]

    for place, named in enumerate(zip(engine_names(config.engines, defaults), config.engines)):
        try:
            for program in described(place, *named):
                if programs.setdefault(program.name, program) is not program:
                    raise InputError(
                        f"two engines are named {program.name!r}: give each a 'name' of its own"
                    )
        except InputError as error:
            raise document.error(("engines", place), str(error)) from None
    for name, entry in entries.items():
        if name in programs and programs[name].handed_in:
            raise InputError(f"both 'from' and 'entries' have a program of {name}: keep one")
        name += " (entry)" if name in programs else ""
        programs[name] = dataclasses.replace(entry, name=name)
    return programs
