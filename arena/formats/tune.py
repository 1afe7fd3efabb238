"""Tunes one engine's numeric options by SPSA, with the gains that fishtest uses.

Each deal moves every option a random step up or down for one copy of the engine, and the opposite
way for the other. The values then move towards the copy that did better.
"""

import functools
import math
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.config.format_keys import OptionRange, TuneKeys
from arena.errors import InputError
from arena.formats.base import Block, Format, own_keys
from arena.formats.in_order import DealsInOrder
from arena.formats.summary import TunedOption, TuneSummary
from arena.referee.jobs import GameOptions, Record
from arena.results.manifest import Manifest
from arena.results.reader import Reader
from arena.results.store import Store
from arena.rules.chance import Rng, rng_from
from arena.rules.options import read_number


class Tuned(NamedTuple):
    name: str
    whole: bool
    start: float
    low: float
    high: float
    c_end: float
    r_end: float

    def within(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def text(self, value: float, dither: float = 0.5) -> str:
        """The value to send. A whole one is rounded up if its fraction and `dither` reach 1."""
        if self.whole:
            return str(int(self.within(math.floor(value + dither))))
        digits = 3 - math.floor(math.log10(min(self.c_end, self.high - self.low)))
        return repr(self.within(round(value, digits)))

    def parts_the_sides(self) -> bool:
        """Whether the last trial step always gives the two sides different values."""
        if self.whole:
            return self.c_end >= 0.5
        return self.text(self.start + self.c_end) != self.text(self.start - self.c_end)


class Tuner(Format):
    default_deals = 10_000
    takes_more_deals = False  # every step's size depends on their number
    shows = ()

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.own = own_keys(TuneKeys, manifest.settings)
        self.in_order = DealsInOrder({label: self._games_in_deal(label, 2) for label in self.sides})
        self.course: list[list[float]] = []  # the values at the start, and after each deal
        self.sums = [[0.0] * len(self.own.tune)]  # running totals of the course, from 0

    @classmethod
    def contestants(cls, names: list[str]) -> dict[str, str]:
        if len(names) != 1:
            raise InputError("a tune takes exactly one engine, which plays against itself")
        return {f"{names[0]}{sign}": names[0] for sign in "+-"}

    def check(self, declared: bool = False) -> list[str]:
        super().check()
        if not self.own.tune:
            raise InputError("'format: tune' needs options to tune, as in tune: {Depth: {}}")
        return [
            f"a step of {option.c_end:g} often gives both sides the same '{option.name}', which "
            "teaches nothing: raise its 'c_end'" + ", to 0.5 or more" * option.whole
            for option in (self.options if declared else [])
            if not option.parts_the_sides()
        ]

    @functools.cached_property
    def options(self) -> list[Tuned]:
        """Known once the start-up check has told what the engine declares."""
        try:
            found = [
                self._read(name, keys or OptionRange()) for name, keys in self.own.tune.items()
            ]
        except InputError as error:
            raise InputError(f"cannot tune {self.entrants[0][:-1]}: {error}") from None
        if len({option.name for option in found}) < len(found):
            raise InputError("'tune' names an option twice")
        return found

    def _read(self, typed: str, given: OptionRange) -> Tuned:
        engine = self.manifest.engines[0]
        option = engine.handshake().option(typed)
        if option.kind not in ("spin", "float"):
            raise InputError(f"option '{option.name}' is a {option.kind}, not a spin or a float")
        own = {engine.handshake().option(k).name: v for k, v in engine.settings.options.items()}
        values = {
            "start": read_number(own.get(option.name, option.default)),
            "min": option.low,
            "max": option.high,
        } | given.model_dump(include={"start", "min", "max"}, exclude_none=True)
        start, low, high = (values[key] for key in ("start", "min", "max"))
        if start is None or low is None or high is None:
            raise InputError(f"option '{option.name}' needs 'start', 'min' and 'max'")
        if low >= high:
            raise InputError(f"the range of '{option.name}' is empty: {low:g} to {high:g}")
        if not low <= start <= high:
            raise InputError(f"'{option.name}' starts at {start:g}, outside {low:g} to {high:g}")
        for value in (start, low, high):
            option.spell(repr(value))  # refuses what the engine would not take
        whole = option.kind == "spin"
        c_end = given.c_end or max((high - low) / 6, 0.5 * whole)
        r_end = given.r_end or min(max(60 / len(self.deals), 0.002), 0.1)
        return Tuned(option.name, whole, start, low, high, c_end, r_end)

    def _draw(self, deal: int) -> tuple[list[int], float, Rng]:
        """A deal's directions, and the size of its trial steps as a multiple of the last deal's."""
        rng = rng_from(self.manifest.seed, "tune", deal)
        signs = [2 * rng.below(2) - 1 for _ in self.options]
        return signs, (len(self.deals) / (deal + 1)) ** self.own.spsa.gamma, rng

    def _trial(self, deal: int) -> GameOptions:
        (signs, step, rng), (plus, minus) = self._draw(deal), self.entrants
        trial = []
        for option, value, sign in zip(self.options, self.course[-1], signs):
            offset, dither = sign * step * option.c_end, rng.fraction()
            trial.append((plus, option.name, option.text(value + offset, dither)))
            trial.append((minus, option.name, option.text(value - offset, dither)))
        return tuple(trial)

    def schedule(self, store: Store) -> Iterator[Block]:
        for block in self._blocks(1, [tuple(self.entrants)], self.deals):
            yield block._replace(options=self._trial)

    def resume(self, reader: Reader) -> None:
        self.course = self.course or [[option.start for option in self.options]]
        gains, total = self.own.spsa, len(self.deals)
        for deals in self.in_order.take(reader):
            number, stability = len(self.course) - 1, gains.a_ratio * total
            share = statistics.fmean([d.deal.share(self.entrants[0]) for d in deals] or [0.5])
            signs, step, _ = self._draw(number)
            rate = ((stability + total) / (stability + number + 1)) ** gains.alpha
            push = 4 * (share - 0.5) * rate / step  # from a pair's wins less its losses
            self.course.append(
                [
                    option.within(value + sign * push * option.r_end * option.c_end)
                    for option, value, sign in zip(self.options, self.course[-1], signs)
                ]
            )
        for values in self.course[len(self.sums) - 1 :]:
            self.sums.append([total + value for total, value in zip(self.sums[-1], values)])
        self.stage = {name: float(value) for name, value in self.values().items()}

    def take(self, store: Store, records: Sequence[Record]) -> None:
        self.resume(store)

    def values(self) -> dict[str, str]:
        """The means of the course once it has settled, since its last step is mostly noise."""
        early = len(self.course) // 4
        sums, count = zip(self.options, self.sums[early], self.sums[-1]), len(self.course) - early
        return {o.name: o.text((whole - unsettled) / count) for o, unsettled, whole in sums}

    def _games(self, label: str) -> int:
        return self._games_in_deal(label, 2)

    def summary(self, reader: Reader) -> TuneSummary:
        values = self.values()
        options = [
            TunedOption(
                o.name,
                o.text(o.start) if o.whole else repr(o.start),
                values[o.name],
                o.low,
                o.high,
                list(course),
            )
            for o, course in zip(self.options, zip(*self.course))
        ]
        return TuneSummary(options, len(self.course) - 1, len(self.deals))
