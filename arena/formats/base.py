"""What a format is. It reads results, and never plays a game or stores one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, TypeVar

from arena.config.format_keys import FORMAT_KEYS
from arena.config.section import Section
from arena.errors import InputError
from arena.formats.summary import PlayedTable, Size, Stage, Summary
from arena.ratings.standings import Pairing, Scores, Standing
from arena.referee.jobs import GameOptions, Job, Record
from arena.results.engines import StoredEngine
from arena.results.manifest import Manifest, RunSettings
from arena.results.reader import EVERY_GAME, Reader
from arena.results.store import Store

Table = tuple[str, ...]  # the engines that meet
Shares = dict[str, float]  # of the points, by engine
EVERYONE: Table = ()  # without an opponent, all engines can play the same deals

# A table plays this many deals before the next has its turn. Where facts are hidden, it plays them
# all in one rotation before the next rotation, since a process that meets a deal again is replaced.
BLOCK = 16
MOST_ROUNDS_SHOWN = 40

K = TypeVar("K", bound=Section)


class Block(NamedTuple):
    """Some deals for one table. Those of their games that are stored already are skipped."""

    round: int
    label: str
    table: Table
    deals: range
    options: Callable[[int], GameOptions] | None = None  # by the deal's index
    own_lines: bool = False  # start at a place of its own in the book, as after the first round
    baseline: str = ""  # its copies fill the table, and whoever faces them gets the same deals


class Wait(Enum):
    A_WHILE = auto()  # there is nothing to hand out yet; ask again soon
    FOR_ALL = auto()  # go on once every game that was handed out is stored


def by_round(pairings: Iterable[Pairing]) -> dict[int, list[Pairing]]:
    rounds: dict[int, list[Pairing]] = {}
    for pairing in pairings:
        rounds.setdefault(pairing.round, []).append(pairing)
    return rounds


def own_keys(model: type[K], settings: RunSettings | Section) -> K:
    """One format's keys, from a run's settings or from a tournament file."""
    return model.model_validate({key: getattr(settings, key, None) for key in model.model_fields})


def shares(reader: Reader, number: int, before: int = EVERY_GAME) -> Shares:
    """Each engine's points per game over a round's first deals, as the standings count them."""
    tally = Scores().add_round(reader.deals_of_round(number, before))
    return {name: round(tally.share(name), 9) for name in tally.games}


def played_rounds(reader: Reader) -> dict[int, list[PlayedTable]]:
    """The tables of the latest rounds that have been drawn."""
    drawn, rounds = by_round(pairing for pairing in reader.pairings() if not pairing.won), {}
    for number, pairings in list(drawn.items())[-MOST_ROUNDS_SHOWN:]:
        share, tables = shares(reader, number), [list(pairing.engines) for pairing in pairings]
        rounds[number] = [PlayedTable(table, list(map(share.get, table))) for table in tables]
    return rounds


class Format:
    """A scheduler: it is asked for the next games, and told each result."""

    fewest_entrants: ClassVar = 2
    default_deals: ClassVar[int | None] = 10
    # The engines whose place in the file matters, and so cannot change on resuming.
    seeds: ClassVar = slice(0)
    takes_more_deals: ClassVar = True  # on resuming
    has_versions: ClassVar = False  # whether a changed program joins as a new version
    # The tables that sum a run up, in order, and the columns of its standings that matter.
    shows: ClassVar[tuple[str, ...]] = ("ratings",)
    columns: ClassVar[tuple[str, ...]] = ("score", "games", "share", "sonneborn_berger")

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.entrants = manifest.admitted()
        self.sides = {label: spec.side_count for label, spec in manifest.labels.items()}
        self.deals = range(manifest.settings.deals or 2**62)
        self.stage: Stage = None
        self.finished = False  # set it to stop before the schedule's end
        self.open_ended = False  # whether engines may join while it plays
        self.keeps_old_versions = False  # playing, beside the latest

    # Before play.

    @classmethod
    def contestants(cls, names: list[str]) -> dict[str, str]:
        """The names to play under, each with the engine of the file that it stands for."""
        return {name: name for name in names}

    def check(self, declared: bool = False) -> list[str]:
        """Raise `InputError` if the field does not fit, and return what a user should know.

        Once the start-up check is over, the engines have `declared` their options.
        """
        if len(self.entrants) < self.fewest_entrants:
            raise InputError(f"this format needs at least {self.fewest_entrants} engines")
        deals = self.deals.stop
        return [
            f"{label}: {deals} deals use only {deals} of the book's {spec.book.lines} lines"
            + ("" if spec.shuffled else ", the first; see 'order: random'")
            for label, spec in self.manifest.labels.items()
            if spec.book and deals < spec.book.lines
        ]

    def takes_latecomers(self) -> bool:
        """Whether engines may join this run, without changing its past."""
        return False

    def takes_version(self, engine: StoredEngine) -> bool:
        """Whether this program may take the place of its entrant's earlier one."""
        return self.has_versions

    def carry_over(self, new: RunSettings) -> dict[str, Any]:
        """The settings that `new` must have to go on with this run: its own, but for the changes
        that are allowed."""
        old = self.manifest.settings
        needed = old.model_dump(include=set(RunSettings.model_fields))
        if self.takes_more_deals and (new.deals is None or new.deals > self.deals.stop):
            needed["deals"] = new.deals
        return needed | own_keys(FORMAT_KEYS[old.format], old).model_dump()

    def size(self) -> Size:
        return Size({label: len(self.deals) * self._games(label) for label in self.sides})

    def _games(self, label: str) -> int:
        """How many games it takes for all the run's tables to play one deal each."""
        raise NotImplementedError

    # Play.

    def resume(self, reader: Reader) -> None:
        """Take in the results that are stored."""

    def schedule(self, store: Store) -> Iterator[Block | Wait]:
        """The games to play. Each block is asked for only when a worker has room for it."""
        raise NotImplementedError

    def take(self, store: Store, records: Sequence[Record]) -> None:
        """Take in games that were just stored."""

    def drop(self, jobs: Sequence[Job]) -> None:
        """Forget games that were handed out and will never be stored."""

    # Summing up, after `resume`.

    def games_left(self, reader: Reader) -> int | None:
        counts = list(self.size().games.values())
        if None in counts:
            return None
        done = reader.count() + sum(reader.dropped().values())
        if gone := set(self.entrants) - set(self._active()):
            done -= sum(row[2] for row in reader.table_progress() if gone.intersection(row[1]))
        return max(0, sum(count or 0 for count in counts) - done)

    def unfinished(self, reader: Reader) -> list[str]:
        """The engines that are still due games, in a run that is not finished."""
        return self._active()

    def standings(self, reader: Reader, engines: list[str]) -> list[Standing]:
        scores = Scores()
        scores.add_round(reader.deals())
        # By points per game, since not all need have played as many.
        return scores.placed(engines, lambda row: (row.share, row.sonneborn_berger))

    def summary(self, reader: Reader) -> Summary:
        """How the run came out, where a table does not say."""
        return None

    # For the formats' own use.

    def _active(self) -> list[str]:
        return [engine.name for engine in self.manifest.engines if engine.status == "active"]

    def _blocks(
        self, number: int, tables: list[Table] | Callable[[str], Iterable[Table]], deals: range
    ) -> Iterator[Block]:
        """One round's games, from its tables, or from those of each label."""
        for start in range(deals.start, deals.stop, BLOCK):
            for label in self.sides:
                for table in tables(label) if callable(tables) else tables:
                    yield Block(number, label, table, range(start, min(start + BLOCK, deals.stop)))

    def _table_size(self, label: str, field: int) -> int:
        """How many engines meet, when a format lets as many as it can."""
        return field if self.sides[label] == 1 else min(self.sides[label], field)

    def _games_in_deal(self, label: str, engines: int) -> int:
        sides = self.sides[label]
        return engines if sides == 1 else sides if self.manifest.settings.rotate else 1
