"""For a format with one table: follows its deals in order, whichever worker finished first."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from arena.results.reader import NumberedDeal, Reader

_PAGE = 1000


class DealsInOrder:
    def __init__(self, games_in_deal: dict[str, int]) -> None:
        self.games_in_deal = games_in_deal  # by label
        self.count = 0  # of the deals taken

    def take(self, reader: Reader) -> Iterator[list[NumberedDeal]]:
        """Each further deal, in all labels, up to the first that lacks a game.

        It is left out in a label in which it was dropped, so a list may be empty.
        """
        while True:
            page = range(self.count, self.count + _PAGE)
            whole: defaultdict[int, list[NumberedDeal]] = defaultdict(list)
            for found in reader.numbered_deals(page):
                if found.deal.games() == self.games_in_deal[found.deal.label]:
                    whole[found.number].append(found)
            dropped = Counter(number for _, number in reader.dropped(page))
            for number in page:
                if len(whole[number]) + dropped[number] < len(self.games_in_deal):
                    return
                self.count += 1
                yield whole[number]
