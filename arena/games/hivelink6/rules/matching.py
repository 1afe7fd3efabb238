"""Which cells a card, or a pair of cards, may put a chip on."""

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.hivelink6.rules.cards import COLOURED, RANKED, WILD_SUIT, rank_of, suit_of
from arena.games.hivelink6.rules.options import COMBINATIONS, MATCH, RESTRICTED_WILDS, read_labels
from arena.rules.options import Options


class Matching:
    def __init__(self, options: Options) -> None:
        self.labels = read_labels(options)
        self.exact = MATCH.of(options) == "exact"
        self.restricted_wilds = RESTRICTED_WILDS.of(options)
        self.combines = COMBINATIONS.of(options) != "none"
        self.arithmetic = COMBINATIONS.of(options) == "math"
        # For each ranked card, the cells that it fits.
        self.reach = vec[vec[i64]]([self._cells_for(card) for card in range(RANKED)])
        self._pair_reach: dict[int, list[int]] = {}

    def _cells_for(self, card: i64) -> vec[i64]:
        return vec[i64]([cell for cell, label in enumerate(self.labels) if self.fits(card, label)])

    def fits(self, card: i64, label: i64) -> bool:
        same_rank = rank_of(card) == rank_of(label)
        if suit_of(card) == WILD_SUIT:
            return same_rank or not self.restricted_wilds
        same_suit = suit_of(card) == suit_of(label)
        if self.exact:
            return same_rank and (same_suit or suit_of(label) == WILD_SUIT)
        return same_rank or same_suit

    def is_pair(self, card: i64, partner: i64) -> bool:
        """Whether two cards, the lower one first, may be played together."""
        if not self.combines or partner >= COLOURED:
            return False
        return suit_of(card) == suit_of(partner) or rank_of(card) == rank_of(partner)

    def pair_reach(self, card: i64, partner: i64) -> list[int]:
        """The cells that a pair fits. They are found on first use, to keep loading quick."""
        key = card * COLOURED + partner
        cells = self._pair_reach.get(key)
        if cells is None:
            cells = [
                cell
                for cell, label in enumerate(self.labels)
                if self._pair_fits(card, partner, label)
            ]
            self._pair_reach[key] = cells
        return cells

    def _pair_fits(self, card: i64, partner: i64, label: i64) -> bool:
        one_suit = suit_of(card) == suit_of(partner)
        if one_suit and suit_of(label) != suit_of(card):
            return False
        low, high, rank = rank_of(card), rank_of(partner), rank_of(label)
        if self.arithmetic:
            return rank in (low + high, high - low, low * high) or rank * low == high
        return one_suit or rank == low
