"""Places by score and tie-breaks, as opposed to ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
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


def standings(
    engines: Sequence[str], deals: Iterable[Deal], pairings: Sequence[Pairing], system: str
) -> list[Standing]:
    """The engines by place. Those that tie throughout share one, and keep their given order."""
    total = Tally()
    rounds: defaultdict[int, Tally] = defaultdict(Tally)
    for deal in deals:
        total.add(deal)
        rounds[deal.round].add(deal)
    byes = Counter(p.engines[0] for p in pairings if len(p.engines) == 1 and not p.won)
    reached = {engine: p.round for p in sorted(pairings) for engine in p.engines}
    winners = {p.engines[0] for p in pairings if p.won}
    scores = {engine: total.points[engine] for engine in engines}
    if pairings:
        scores = {
            engine: BYE_SCORE * byes[engine] + sum(tally.share(engine) for tally in rounds.values())
            for engine in engines
        }
    rows = []
    for engine in engines:
        met = [(tally, other) for tally in rounds.values() for other in tally.met[engine]]
        rows.append(
            Standing(
                0,
                engine,
                round(scores[engine], _DIGITS),
                round(sum(scores[other] for _, other in met), _DIGITS),
                round(sum(scores[other] * t.against(engine, other) for t, other in met), _DIGITS),
                total.games[engine],
                round(total.share(engine), _DIGITS),
                reached.get(engine, 1) - (engine in winners),
                byes[engine],
                total.forfeits[engine],
            )
        )

    def merit(row: Standing) -> tuple[float, ...]:
        if system == "knockout":
            return (reached.get(row.engine, 0),)
        if system == "swiss":
            return row.score, row.buchholz, row.sonneborn_berger
        return row.share, row.sonneborn_berger  # not all have played as many games

    rows.sort(key=merit, reverse=True)
    places: dict[tuple[float, ...], int] = {}
    return [row._replace(place=places.setdefault(merit(row), n)) for n, row in enumerate(rows, 1)]
