"""Plain counts of results, by engine and by pair."""

from collections import Counter, defaultdict

from arena.ratings.deals import Deal


class Tally:
    def __init__(self) -> None:
        self.games: Counter[str] = Counter()
        self.forfeits: Counter[str] = Counter()
        self.points: defaultdict[str, float] = defaultdict(float)
        self.met: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.won: defaultdict[tuple[str, str], float] = defaultdict(float)

    def add(self, deal: Deal) -> None:
        copies = deal.copies
        for contest in deal.contests:
            sides = Counter(finish.engine for finish in contest.finishes)
            for engine in sides:
                self.games[engine] += copies
            for finish in contest.finishes:
                # Copies of an engine at one table share one game's worth of points.
                share = contest.points(finish) / sides[finish.engine]
                self.points[finish.engine] += copies * share
                self.forfeits[finish.engine] += copies * finish.forfeited
            for one, other, result in contest.meetings():
                self.met[one.engine][other.engine] += copies
                self.met[other.engine][one.engine] += copies
                self.won[one.engine, other.engine] += copies * result
                self.won[other.engine, one.engine] += copies * (1 - result)

    def share(self, engine: str) -> float:
        """Points per game."""
        return self.points[engine] / self.games[engine] if self.games[engine] else 0.0

    def against(self, engine: str, opponent: str) -> float:
        return self.won[engine, opponent] / self.met[engine][opponent]
