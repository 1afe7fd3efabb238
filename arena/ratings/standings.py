"""Places by score and tie-breaks, as opposed to ratings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from arena.ratings.deals import Deal
from arena.ratings.tally import Tally

BYE_SCORE = 0.5
_DIGITS = 9  # sums that differ only by rounding are ties


class Pairing(NamedTuple):
    """One table of a round. A single engine has a bye, unless it has `won` the tournament."""

    round: int
    engines: tuple[str, ...]
    won: bool = False


class Standing(NamedTuple):
    place: int
    engine: str
    score: float
    buchholz: float
    sonneborn_berger: float
    games: int
    share: float
    rounds: int
    byes: int
    forfeits: int


class Scores:
    """Scores and tie-breaks, added up round by round."""

    def __init__(self) -> None:
        self.total = Tally()
        self.score: defaultdict[str, float] = defaultdict(float)
        self.reached: dict[str, int] = {}
        self.byes: Counter[str] = Counter()
        self.dummies: Counter[str] = Counter()
        # By engine and opponent: the rounds in which they met, and the sum of its results.
        self.met: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.earned: defaultdict[tuple[str, str], float] = defaultdict(float)

    def add_round(self, deals: Iterable[Deal], pairings: Sequence[Pairing] = ()) -> Tally:
        """A round with pairings scores the mean of its games' points, and any other their sum."""
        tally = Tally()
        for deal in deals:
            tally.add(deal)
        for engine, games in tally.games.items():
            self.score[engine] += tally.share(engine) if pairings else tally.points[engine]
            self.total.games[engine] += games
            self.total.points[engine] += tally.points[engine]
            self.total.forfeits[engine] += tally.forfeits[engine]
            for other in tally.met[engine]:
                self.met[engine][other] += 1
                self.earned[engine, other] += tally.against(engine, other)
        for pairing in pairings:
            self.reached |= dict.fromkeys(pairing.engines, pairing.round - pairing.won)
        return tally

    def add_bye(self, engine: str, opponents: int) -> None:
        """By FIDE's rule, each opponent that it missed counts as a dummy with its own score."""
        self.score[engine] += BYE_SCORE
        self.byes[engine] += 1
        self.dummies[engine] += opponents

    def row(self, engine: str) -> Standing:
        score, met = self.score, self.met[engine]
        dummies = self.dummies[engine] * score[engine]
        buchholz = dummies + sum(score[other] * times for other, times in met.items())
        weighted = BYE_SCORE * dummies + sum(score[o] * self.earned[engine, o] for o in met)
        return Standing(
            place=0,
            engine=engine,
            score=round(score[engine], _DIGITS),
            buchholz=round(buchholz, _DIGITS),
            sonneborn_berger=round(weighted, _DIGITS),
            games=self.total.games[engine],
            share=round(self.total.share(engine), _DIGITS),
            rounds=self.reached.get(engine, 1),
            byes=self.byes[engine],
            forfeits=self.total.forfeits[engine],
        )

    def placed(
        self, engines: Iterable[str], merit: Callable[[Standing], tuple[float, ...]]
    ) -> list[Standing]:
        """The engines by merit. Those that tie share a place, and keep their given order."""
        rows = sorted(map(self.row, engines), key=merit, reverse=True)
        places: dict[tuple[float, ...], int] = {}
        return [
            row._replace(place=places.setdefault(merit(row), n)) for n, row in enumerate(rows, 1)
        ]
