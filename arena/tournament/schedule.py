"""Turns a stage into the jobs that are not stored yet, lazily and in constant memory."""

from collections.abc import Iterator
from itertools import product

from arena.referee.jobs import Job, Slot
from arena.results.store import Store
from arena.rules.chance import derive, shuffled
from arena.tournament.formats.base import Stage, Table
from arena.tournament.plan import Plan, PlannedEvent

# A table plays this many deals before the next has its turn. Where facts are hidden, it plays them
# all in one rotation before the next rotation, since a process that meets a deal again is replaced.
BLOCK = 16


def lineup(names: Table, sides: int, index: int, key: str) -> list[str]:
    """The engines round the table. Copies fill it, taken in turn from deal to deal."""
    spare = sides - len(names)
    engines = [*names, *(names[(index * spare + extra) % len(names)] for extra in range(spare))]
    if sides > 2:
        return [engines[place] for place in shuffled(list(range(sides)), key, "order")]
    return engines


class Schedule:
    def __init__(self, plan: Plan, store: Store) -> None:
        self.plan = plan
        self.store = store
        self.seed = store.manifest["seed"]

    def jobs(self, stage: Stage) -> Iterator[Job | None]:
        """None stands for a block that is stored already, so that the caller stays responsive."""
        for start in range(stage.deals.start, stage.deals.stop, BLOCK):
            block = range(start, min(start + BLOCK, stage.deals.stop))
            for label, planned in self.plan.events.items():
                for table in stage.tables(label):
                    jobs = list(self._block(planned, stage.round, tuple(sorted(table)), block))
                    yield from jobs if jobs else [None]

    def _block(
        self, planned: PlannedEvent, number: int, names: Table, block: range
    ) -> Iterator[Job]:
        label, rules = planned.event.label, planned.rules
        sides, rotate = rules.side_count(), self.plan.config.rotate
        table = self.store.table_id(label, number, names, solo=sides == 1)
        played = self.store.played(table, block)
        # Without an opponent, the rotation says whose turn it is to play the deal.
        soloists = {self.store.engine_id(name): name for name in names or self.store.entrants()}
        rotations = list(soloists) if sides == 1 else list(range(sides if rotate else 1))
        slots = list(product(block, rotations))
        if rules.hidden:
            slots.sort(key=lambda slot: slot[1])
        table_key = derive(self.seed, label, number, *names)
        offset = int(table_key[:8], 16)
        for index, rotation in slots:
            if (index, rotation) in played:
                continue
            key = derive(table_key, index)
            if sides == 1:
                engines = (soloists[rotation],) * rules.players
            else:
                # Unrotated, a run of deals shares one order, so that each engine gets each side.
                cycle, shift = (index, rotation) if rotate else divmod(index, sides)
                order = lineup(names, sides, cycle, key if rotate else derive(table_key, "", cycle))
                shift += 0 if rotate else offset
                engines = tuple(order[(side + shift) % sides] for side in rules.sides)
            line = index + (offset if number > 1 else 0)
            opening = planned.openings[line % len(planned.openings)] if planned.openings else ""
            yield Job(Slot(table, index, rotation), label, key, engines, opening)
