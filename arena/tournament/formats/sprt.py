"""The first engine against the second, until the sequential test has its verdict."""

from collections.abc import Iterator

from arena.errors import InputError
from arena.tournament.formats.base import Format, History, Stage, Terms, stage_of


class SprtMatch(Format):
    def __init__(self, terms: Terms) -> None:
        if len(terms.entrants) != 2:
            raise InputError("an sprt takes exactly two engines: the patch, then its baseline")
        super().__init__(terms)

    def stages(self, history: History) -> Iterator[Stage]:
        yield stage_of(1, [tuple(self.entrants)], self.deals)

    def games(self, label: str) -> int | None:
        return self.games_at_table(label, 2) if self.terms.deals else None
