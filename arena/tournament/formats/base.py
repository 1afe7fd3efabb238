"""What a format is."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from arena.errors import InputError
from arena.ratings.deals import Deal
from arena.ratings.standings import Pairing, Standing

Table = tuple[str, ...]
EVERYONE: Table = ()  # without an opponent, all engines can play the same deals


@dataclass(frozen=True)
class Terms:
    entrants: list[str]
    sides: dict[str, int]  # by label
    seed: str
    deals: int | None
    rotate: bool = True
    rounds: int | None = None
    tables: int | None = None
    tiebreak_deals: int = 0


class Stage(NamedTuple):
    """Games that can all be played at once."""

    round: int
    tables: Callable[[str], Iterable[Table]]  # by label
    deals: range


def stage_of(number: int, tables: Sequence[Table], deals: range) -> Stage:
    """A stage with the same tables for every label."""
    return Stage(number, lambda label: tables, deals)


class History(Protocol):
    """The results so far. Pairings are kept, so that a resumed run never draws a round anew."""

    def pairings(self) -> list[Pairing]: ...
    def save_pairings(self, pairings: Sequence[Pairing]) -> None: ...
    def standings(self, order: list[str] | None = None) -> list[Standing]: ...
    def deals_of_round(self, number: int, before: int) -> Iterator[Deal]: ...


class Format:
    fewest_entrants = 2
    takes_latecomers = False  # whether more engines extend a run, without changing its past
    takes_more_deals = True

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.entrants = terms.entrants
        self.deals = range(terms.deals or 2**62)
        if len(terms.entrants) < self.fewest_entrants:
            raise InputError(f"this format needs at least {self.fewest_entrants} engines")

    def stages(self, history: History) -> Iterator[Stage]:
        """Each stage is played to its end before the next is asked for."""
        raise NotImplementedError

    def games(self, label: str) -> int | None:
        """How many games are planned, or None if there is no limit."""
        raise NotImplementedError

    def total(self) -> int | None:
        counts = [self.games(label) for label in self.terms.sides]
        return None if None in counts else sum(count or 0 for count in counts)

    def table_size(self, label: str) -> int:
        """How many engines meet, when a format lets as many as it can."""
        sides = self.terms.sides[label]
        return len(self.entrants) if sides == 1 else min(sides, len(self.entrants))

    def games_at_table(self, label: str, engines: int) -> int:
        sides = self.terms.sides[label]
        return len(self.deals) * (engines if sides == 1 else sides if self.terms.rotate else 1)
