"""A bracket, seeded in the file's order. Two engines meet in each match."""

from collections import defaultdict
from collections.abc import Iterator

from arena.ratings.standings import Pairing
from arena.tournament.formats.base import Format, History, Stage, Table, stage_of


def first_round(seeds: list[str]) -> list[Table]:
    """The best meets the worst, the top seeds get the byes, and the two best can meet only last."""
    slots = [0]
    while len(slots) < len(seeds):
        slots = [seed for slot in slots for seed in (slot, 2 * len(slots) - 1 - slot)]
    pairs = zip(slots[::2], slots[1::2])
    return [tuple(seeds[seed] for seed in pair if seed < len(seeds)) for pair in pairs]


class Knockout(Format):
    takes_more_deals = False  # they could change who went through

    def stages(self, history: History) -> Iterator[Stage]:
        number, bracket = 1, first_round(self.entrants)
        while True:
            self._announce(history, [Pairing(number, table) for table in bracket])
            open_matches = [table for table in bracket if len(table) == 2]
            deals = self.deals
            leads: dict[str, float] = {}
            while open_matches and deals.stop <= len(self.deals) + self.terms.tiebreak_deals:
                yield stage_of(number, open_matches, deals)
                so_far = _leads(history, number, deals.stop)
                leads |= {name: so_far[name] for table in open_matches for name in table}
                open_matches = [table for table in open_matches if not leads[table[0]]]
                deals = range(deals.stop, deals.stop + 1)
            winners = [
                min(table, key=lambda name: (-leads.get(name, 0), self.entrants.index(name)))
                for table in bracket
            ]
            number += 1
            if len(winners) == 1:
                self._announce(history, [Pairing(number, tuple(winners), won=True)])
                return
            bracket = list(zip(winners[::2], winners[1::2]))

    def _announce(self, history: History, pairings: list[Pairing]) -> None:
        if pairings[0] not in history.pairings():
            history.save_pairings(pairings)

    def games(self, label: str) -> int:
        return (len(self.entrants) - 1) * self.games_at_table(label, 2)


def _leads(history: History, number: int, deals: int) -> dict[str, float]:
    """How far each engine is ahead of its opponent, over the first `deals` of a round."""
    leads: defaultdict[str, float] = defaultdict(float)
    for deal in history.deals_of_round(number, deals):
        for name in {finish.engine for finish in deal.contests[0].finishes}:
            leads[name] += deal.copies * (deal.share(name) - 0.5)
    return {name: round(lead, 9) for name, lead in leads.items()}
