"""Follows a sequential test along the unbroken prefix of finished deals."""

import math
from dataclasses import replace

from arena.errors import InputError
from arena.ratings.deals import Deal
from arena.ratings.sequential import Sprt, bounds, log_likelihood_ratio, match_elo, sprt
from arena.results.reader import Reader


class SprtCourse:
    def __init__(self, reader: Reader) -> None:
        settings = reader.manifest["settings"]
        if settings["format"] != "sprt":
            raise InputError(f"this run is a {settings['format']}, not an sprt")
        self.reader = reader
        self.test = settings["sprt"]
        self.candidate = settings["order"][0]
        sides = {label: max(e["sides"]) + 1 for label, e in reader.manifest["events"].items()}
        self.games_per_deal = {
            label: 2 if count == 1 else count if settings["rotate"] else 1
            for label, count in sides.items()
        }
        paired = any(count > 2 or (count == 2 and settings["rotate"]) for count in sides.values())
        self.counts = [0] * (5 if paired else 3)
        self.course: list[float] = []
        self.lower, self.upper = bounds(self.test["alpha"], self.test["beta"])

    @property
    def decided(self) -> bool:
        return bool(self.course) and not self.lower < self.course[-1] < self.upper

    def advance(self) -> None:
        """Take in the deals that have been finished since, up to the first that decides."""
        tables, test = self.reader.tables(), self.test
        while not self.decided:
            deals = []
            for label, games in self.games_per_deal.items():
                deal = self.reader.deal(tables.get(label, 0), len(self.course))
                if deal is None or deal.games() < games:
                    return
                deals.append(deal)
            for deal in deals:
                self.counts[self._bin(deal)] += 1
            ratio = log_likelihood_ratio(self.counts, test["elo0"], test["elo1"], test["model"])
            self.course.append(ratio)

    def _bin(self, deal: Deal) -> int:
        """The nearest of the counts. With more than two sides, a halfway share goes inwards."""
        middle = len(self.counts) // 2
        lead = (deal.share(self.candidate) - 0.5) * 2 * middle
        return middle + int(math.copysign(math.ceil(abs(lead) - 0.5 - 1e-9), lead))

    def state(self) -> Sprt:
        deals = distinct = 0
        for deal in self.reader.deals_of_round(1, len(self.course)):
            deals, distinct = deals + deal.copies, distinct + deal.distinct
        news = distinct / deals if deals else 1
        elo, low, high, los = match_elo(self.counts, news)
        state = replace(sprt(self.counts, **self.test), course=self.course, repeated=1 - news)
        return replace(state, elo=elo, elo_low=low, elo_high=high, los=los)
