"""Turns a block of deals into the jobs that are not stored yet."""

from collections.abc import Sequence
from itertools import product

from arena.config.labels import PlannedLabel
from arena.formats.base import Block, Table
from arena.referee.jobs import Job, Slot
from arena.results.store import Store
from arena.rules.chance import derive, shuffled


def lineup(names: Table, sides: int, index: int, key: str) -> list[str]:
    """The engines round the table. Copies fill it, taken in turn from deal to deal."""
    spare = sides - len(names)
    engines = [*names, *(names[(index * spare + extra) % len(names)] for extra in range(spare))]
    if sides > 2:
        return [engines[place] for place in shuffled(list(range(sides)), key, "order")]
    return engines


class Schedule:
    def __init__(self, labels: dict[str, PlannedLabel], store: Store) -> None:
        self.labels = labels
        self.store = store
        self.seed = store.manifest.seed
        self.books = {
            label: sorted(planned.book, key=lambda line: derive(self.seed, "book", line))
            if planned.shuffled
            else planned.book
            for label, planned in labels.items()
        }
        self._revision = -1
        self._active: dict[str, None] = {}

    def active(self) -> dict[str, None]:
        manifest = self.store.manifest
        if manifest.revision != self._revision:
            self._revision = manifest.revision
            self._active = {e.name: None for e in manifest.engines if e.status == "active"}
        return self._active

    def rotations(self, label: str, names: Sequence[str]) -> list[int]:
        """One for each game of a deal. Without an opponent, it says whose turn it is to play."""
        sides = self.labels[label].game.side_count()
        if sides == 1:
            return [self.store.engine_id(name) for name in names or self.active()]
        return list(range(sides if self.store.manifest.settings.rotate else 1))

    def jobs(self, block: Block) -> list[Job]:
        """None, if one of the table's engines plays no more."""
        label, names, active = block.label, tuple(sorted(block.table)), self.active()
        if not all(name in active for name in names):
            return []
        game, book = self.labels[label].game, self.books[label]
        sides, rotate = game.side_count(), self.store.manifest.settings.rotate
        table = self.store.table_id(label, block.round, names, solo=sides == 1)
        played = self.store.played(table, block.deals)
        rotations = self.rotations(label, names)
        due = [index for index in block.deals if (table, index) not in self.store.given_up]
        slots = [slot for slot in product(due, rotations) if slot not in played]
        if game.hidden:
            slots.sort(key=lambda slot: slot[1])
        keyed_by = [block.baseline] if block.baseline else names
        table_key = derive(self.seed, label, block.round, *keyed_by)
        offset = int(table_key[:8], 16)
        siblings = {index: number for (index, _), number in played.items()}
        deals = {}
        for index in {index for index, _ in slots}:
            line = index + (offset if block.round > 1 or block.own_lines else 0)
            opening = book[line % len(book)] if book else ""
            options = block.options(index) if block.options else ()
            if index in siblings:  # the book may have grown since, and a tuner has moved on
                opening = opening and (self.store.opening(siblings[index]) or opening)
                options = self.store.options(siblings[index])
            deals[index] = (derive(table_key, index), opening, options)
        jobs = []
        for index, rotation in slots:
            key, opening, options = deals[index]
            if sides == 1:
                engines = (self.store.names[rotation],) * game.players
            else:
                # Unrotated, a run of deals shares one order, so that each engine gets each side.
                cycle, shift = (index, rotation) if rotate else divmod(index, sides)
                order = lineup(names, sides, cycle, key if rotate else derive(table_key, "", cycle))
                if block.baseline:
                    order = [*({*names} - {block.baseline}), *[block.baseline] * (sides - 1)]
                shift += 0 if rotate else offset
                engines = tuple(order[(side + shift) % sides] for side in game.sides)
            jobs.append(
                Job(Slot(table, index, rotation), label, key, engines, opening, options=options)
            )
        return jobs
