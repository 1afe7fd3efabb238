"""Simulates tournaments of known strengths: do intervals cover, and does SPRT keep its errors?"""

import argparse
import math
import random
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, count, islice
from statistics import NormalDist, fmean, median, stdev
from types import SimpleNamespace

import numpy as np

from arena.formats.round_robin import balanced_sample
from arena.formats.sprt import MOST_REPEATS, Evidence
from arena.ratings.deals import Contest, Deal, Finish
from arena.ratings.elo import ELO_PER_LOGIT, Ratings
from arena.ratings.likelihood import log_likelihood_ratio
from arena.ratings.places import ahead_by_rating, ahead_by_share, place_ranges
from arena.ratings.sequential import bounds
from arena.results.reader import NumberedDeal

FIELDS = {
    2: [[0, 0], [100, -100], [300, 100, -100, -300]],
    4: [[0, 0, 0, 0], [300, 100, -100, -300], [250, 150, 50, -50, -150, -250]],
}
# The chance of each score that the first engine of a match may get.
PAYOFFS = {
    "small pots": {-2: 0.15, -1: 0.3, 1: 0.3, 2: 0.25},
    "rare disaster": {-50: 0.02, -1: 0.28, 1: 0.7},
}
# Matches without chance or openings: how often a game leaves its usual line, and the first
# engine's results on that line from each seat. Any other game is one of two, a win and a loss.
REPEATERS = {
    "always the same": (0.0, (1, 1)),
    "randomise": (1.0, (1, 1)),
    "now and then": (0.03, (1, 0)),
}
# Each field gives the chance that a row beats a column. Only the last has a cycle.
CIRCLES = {
    "6 equal": np.full((6, 6), 0.5),
    "12 in a row": 1 / (1 + 10 ** (np.subtract.outer(range(12), range(12)) / 10)),
    "3, one tie from a cycle": np.array([[0, 0.9, 0.5], [0, 0, 0.9], [0, 0, 0]]),
    "4, two ties from a cycle": np.array([[0, 0.9, 0.5, 0.5], [0, 0, 0.9, 0.9], *[[0.5] * 4] * 2]),
    "3 in a cycle at 65%": np.array([[0, 0.65, 0.35], [0, 0, 0.65], [0, 0, 0]]),
}
LUCK = 0.5  # how often a game reuses its deal's luck, which ties a deal's games together


def simulated_deals(
    elos: list[int], sides: int, one_winner: bool, deals: int, rng: random.Random
) -> Iterator[Deal]:
    """Each side's merit is its strength plus Gumbel noise, so every pair follows Bradley-Terry."""

    def noise() -> list[float]:
        return [-math.log(rng.expovariate(1)) for _ in range(sides)]

    for table in combinations(range(len(elos)), sides):
        for _ in range(deals):
            # The luck sticks to the seats in half of the deals, and to the engines in the rest.
            shared, follows_engine, contests = noise(), rng.random() < 0.5, []
            for turn in range(sides):
                shift = 0 if follows_engine else turn
                luck = shared[shift:] + shared[:shift] if rng.random() < LUCK else noise()
                merits = [
                    elos[engine] / ELO_PER_LOGIT + extra for engine, extra in zip(table, luck)
                ]
                ranks = [1 + sum(other > merit for other in merits) for merit in merits]
                ranks = [min(rank, 2) for rank in ranks] if one_winner else ranks
                contests.append(Contest(tuple(map(Finish, map(str, table), ranks))))
            yield Deal("", tuple(contests))


def gathered(deals: Iterator[Deal]) -> list[Deal]:
    """Deals with the same results as one, as a store gives them."""
    return [deal._replace(copies=n, distinct=n) for deal, n in Counter(deals).items()]


def payoff_coverage(kind: str, deals: int, trials: int) -> tuple[float, float]:
    """How often the intervals of the Elo and of the mean payoff hold the truth, in a match."""
    (scores, chances), rng, held = zip(*PAYOFFS[kind].items()), random.Random(1), [0, 0]
    top, mean = max(map(abs, scores)), sum(s * chance for s, chance in PAYOFFS[kind].items())
    elo = ELO_PER_LOGIT * math.log((top + mean) / (top - mean)) / 2

    def contest(score: int) -> Contest:
        finishes = (Finish("a", 1 + (score < 0), score), Finish("b", 1 + (score > 0), -score))
        return Contest(finishes, payoffs=(-top, top))

    def deal() -> Deal:
        first, second = rng.choices(scores, chances, k=2)
        return Deal("", (contest(first), contest(first if rng.random() < LUCK else second)))

    for _ in range(trials):
        ratings = Ratings(gathered(deal() for _ in range(deals)))
        for place, (truth, rows) in enumerate(
            [(elo, ratings.rows()), (mean, ratings.payoffs.rows())]
        ):
            held[place] += any(row.engine == "a" and row.low <= truth <= row.high for row in rows)
    return held[0] / trials, held[1] / trials


def coverage(elos: list[int], sides: int, one_winner: bool, deals: int, trials: int) -> float:
    rng, covered = random.Random(1), 0
    for _ in range(trials):
        names = map(str, range(len(elos)))
        fit = Ratings(gathered(simulated_deals(elos, sides, one_winner, deals, rng)), names).fit
        for elo, strength, reach in zip(elos, fit.strength, fit.errors.half_widths()):
            covered += abs(strength - elo / ELO_PER_LOGIT) <= reach
    return covered / trials / len(elos)


def pair_chances(elo: float, model: str, draws: float) -> list[float]:
    """The chances of a pair's five totals, for two independent games of a given strength."""
    score = 1 / (1 + 10 ** (-elo / 400))
    if model == "normalized":
        t = elo / (2 * ELO_PER_LOGIT)
        score = 0.5 + t * math.sqrt((1 - draws) / 4 / (1 + t * t))
    game = [1 - score - draws / 2, draws, score - draws / 2]
    return [sum(game[i] * game[k - i] for i in range(3) if 0 <= k - i < 3) for k in range(5)]


def sprt_errors(model: str, elo1: float, draws: float, trials: int) -> list[float]:
    """How often H1 is accepted when H0 is true, and the reverse, with both rates set to 5%."""
    rng, (lower, upper), rates = random.Random(1), bounds(0.05, 0.05), []
    for truth in (0, elo1):
        chances, wrong = pair_chances(truth, model, draws), 0
        for _ in range(trials):
            counts, ratio = [0] * 5, 0.0
            while lower < ratio < upper:
                counts[rng.choices(range(5), chances)[0]] += 1
                ratio = log_likelihood_ratio(counts, 0, elo1, model)
            wrong += (ratio >= upper) == (truth == 0)
        rates.append(wrong / trials)
    return rates


def pair_of_games(names: str, wins: tuple[int, ...]) -> Deal:
    one, other = names
    return Deal("", tuple(Contest((Finish(one, 2 - won), Finish(other, 1 + won))) for won in wins))


def repeating_deals(kind: str, rng: random.Random) -> Iterator[tuple[tuple[int, ...], Evidence]]:
    """Yields each deal's results, with what an SPRT makes of the deals so far."""
    (strays, usual), evidence, games = REPEATERS[kind], Evidence(), []
    store = SimpleNamespace(starts=lambda _, deals: games[2 * deals.start : 2 * deals.stop])
    for number in count():
        lines = [rng.randrange(2) if rng.random() < strays else 2 + won for won in usual]
        games += enumerate(lines)
        evidence.add(store, NumberedDeal(number, None, tuple(lines), 0))
        yield tuple(line % 2 for line in lines), evidence


def repeat_intervals(kind: str, deals: int, trials: int) -> tuple[float, float]:
    """How often the interval holds the true gap of 0, and its median width over the deals' own."""
    rng, held, widths = random.Random(1), 0, []
    for _ in range(trials):
        results, (*_, evidence) = zip(*islice(repeating_deals(kind, rng), deals))
        kinds = [
            pair_of_games("ab", wins)._replace(copies=n, distinct=n if evidence.varied else 1)
            for wins, n in Counter(results).items()
        ]
        row = next(row for row in Ratings(kinds).rows("b") if row.engine == "a")
        held += row.low <= 0 <= row.high
        shares = list(map(fmean, results))
        mean, error = fmean(shares), stdev(shares) / math.sqrt(deals)
        own = 2 * NormalDist().inv_cdf(0.975) * ELO_PER_LOGIT * error
        widths.append((row.high - row.low) * mean * (1 - mean) / own if own else math.inf)
    return held / trials, median(widths)


def repeat_passes(kind: str, trials: int) -> float:
    """How often an SPRT of 0 against 50 normalized Elo passes one of two equal engines."""
    rng, (lower, upper), passed = random.Random(1), bounds(0.05, 0.05), 0
    for _ in range(trials):
        counts = [0] * 5
        for wins, evidence in repeating_deals(kind, rng):
            counts[2 * sum(wins)] += 1
            ratio = log_likelihood_ratio(counts, 0, 50, "normalized")
            ratio *= evidence.distinct() / evidence.deals
            if not lower < ratio < upper or evidence.deals - evidence.distinct() >= MOST_REPEATS:
                break
        passed += ratio >= upper
    return passed / trials


def cycle_notes(field: str, deals: int, trials: int) -> float:
    """How often a round robin's notes name a cycle."""
    rng, chances, named = np.random.default_rng(1), CIRCLES[field], 0
    pairs = list(combinations(range(len(chances)), 2))
    win = np.array([chances[pair] for pair in pairs])
    split = 2 * win * (1 - win) * (1 - LUCK)
    odds = np.stack([1 - win - split / 2, split, win - split / 2], axis=1)
    for drawn in rng.multinomial(deals, odds, (trials, len(pairs))).tolist():
        ratings = Ratings(
            pair_of_games(chr(97 + one) + chr(97 + other), wins)._replace(copies=n, distinct=n)
            for (one, other), counts in zip(pairs, drawn)
            for wins, n in zip([(0, 0), (1, 0), (1, 1)], counts)
            if n
        )
        named += any("cycle" in note for note in ratings.notes())
    return named / trials


def print_repeats(trials: int) -> None:
    print("pair             coverage and width at 20, 100 and 500 deals  false H1")
    for kind in REPEATERS:
        found = [repeat_intervals(kind, deals, trials) for deals in (20, 100, 500)]
        figures = [f"{held:7.1%} {width:5.2f}" for held, width in found]
        print(f"{kind:16}", *figures, f"{repeat_passes(kind, trials):11.1%}", flush=True)


def print_cycles(trials: int) -> None:
    print("field                     a cycle is named at 20, 100 and 1,000 deals")
    for field in CIRCLES:
        shares = [cycle_notes(field, deals, trials) for deals in (20, 100, 1000)]
        print(f"{field:24}", *(f"{share:6.1%}" for share in shares), flush=True)


def print_ratings(trials: int) -> None:
    print("sides  kind        deals  coverage in each field")
    for sides, one_winner in ((2, True), (4, True), (4, False)):
        for deals in (10, 100):
            # A large field gives several intervals a trial, and a pair's two mirror each other.
            shares = [
                coverage(f, sides, one_winner, deals, 3 * trials // (len(f) - 1))
                for f in FIELDS[sides]
            ]
            kind = "one winner" if one_winner else "scored"
            print(f"{sides:5}  {kind:10} {deals:6} ", *(f"{s:.1%}" for s in shares), flush=True)


def print_payoffs(trials: int) -> None:
    print("payoffs        deals    Elo   mean")
    for kind in PAYOFFS:
        for deals in (10, 100, 1000):
            shares = payoff_coverage(kind, deals, trials)
            print(f"{kind:14} {deals:5}", *(f"{share:6.1%}" for share in shares), flush=True)


def print_sprt(trials: int) -> None:
    print("model       elo1  draws  false H1  false H0")
    for model in ("normalized", "logistic"):
        for draws in (0.0, 0.4):
            alpha, beta = sprt_errors(model, 50, draws, trials)
            print(f"{model:10} {50:5} {draws:6.0%} {alpha:9.1%} {beta:9.1%}", flush=True)


def place_coverage(
    entrants: int, gap: float, deals: int, by_share: bool, trials: int
) -> tuple[float, float]:
    """How often `best` to `worst` holds the true place, and how many places it spans on average.

    The entrants are `gap` Elo apart. If that is 0, a range must hold every place to count. They
    play as in a marking run with one baseline, or `by_share` a full round robin.
    """
    rng, names = np.random.default_rng(1), [str(number) for number in range(entrants)]
    elos = {name: gap * (entrants / 2 - int(name)) for name in names} | {"baseline": 0}
    tables: list[tuple[str, ...]] = list(combinations(names, 2))
    if not by_share:
        tables = [(name, "baseline") for name in names]
        tables += balanced_sample(names, 2, 4 * entrants, "1")

    def played(one: str, other: str) -> list[Deal]:
        """In some deals both games go the same way, so that the deal is the unit of error."""
        p = 1 / (1 + 10 ** ((elos[other] - elos[one]) / 400))
        split = 2 * p * (1 - p) * (1 - LUCK)
        counts = rng.multinomial(deals, [p - split / 2, split, 1 - p - split / 2]).tolist()
        won, lost = (Contest((Finish(one, rank), Finish(other, 3 - rank))) for rank in (1, 2))
        kinds = [(won, won), (won, lost), (lost, lost)]
        return [Deal("", kind, count, count) for kind, count in zip(kinds, counts) if count]

    held, spans = [], []
    for _ in range(trials):
        results = [deal for table in tables for deal in played(*table)]
        ratings = Ratings(results, names)
        if by_share:
            merits = list(map(ratings.tally.share, names))
            ahead = ahead_by_share(results, names, merits, [ratings.tally.games[n] for n in names])
        else:
            merits, ahead = (
                ratings.fit.strength[:entrants].tolist(),
                ahead_by_rating(ratings, names),
            )
        places = [1 + sum(other > merit for other in merits) for merit in merits]
        for place, (best, worst) in enumerate(zip(*place_ranges(places, ahead)), 1):
            held.append(best <= place <= worst if gap else (best, worst) == (1, entrants))
            spans.append(worst - best + 1)
    return fmean(held), fmean(spans)


def print_place_coverage(trials: int) -> None:
    print("places by  entrants  Elo apart  deals  coverage  places in a range")
    for by_share, entrants, gap, deals in [
        *((False, 20, gap, deals) for gap in (0, 40) for deals in (1, 2, 5, 20)),
        *((False, 200, gap, deals) for gap in (0, 4) for deals in (2, 20)),
        (False, 20, 100, 2000),
        *((True, 20, gap, deals) for gap in (0, 40) for deals in (1, 20)),
        *((True, 200, gap, 1) for gap in (0, 4)),
        (True, 20, 100, 2000),
    ]:
        count = max(2, trials * 4 // entrants // (10 if by_share and entrants > 20 else 1))
        held, span = place_coverage(entrants, gap, deals, by_share, count)
        order = "share" if by_share else "rating"
        print(f"{order:10} {entrants:8} {gap:10} {deals:6} {held:9.1%} {span:18.1f}", flush=True)


PARTS = {
    "ratings": print_ratings,
    "payoffs": print_payoffs,
    "sprt": print_sprt,
    "repeats": print_repeats,
    "cycles": print_cycles,
    "places": print_place_coverage,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--part", choices=PARTS, help="run only this one")
    given = parser.parse_args()
    for part in [given.part] if given.part else PARTS:
        PARTS[part](given.trials)


if __name__ == "__main__":
    main()
