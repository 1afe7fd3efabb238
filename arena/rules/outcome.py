"""How a game ended."""

from collections.abc import Sequence
from typing import Any


class Outcome:
    """Per seat a rank (1 + the number of sides ahead) and a score, and one word that says why."""

    def __init__(self, ranks: list[int], scores: list[int], reason: str) -> None:
        self.ranks = ranks
        self.scores = scores
        self.reason = reason

    def as_dict(self) -> dict[str, Any]:
        return {"ranks": self.ranks, "scores": self.scores, "reason": self.reason}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Outcome) and self.as_dict() == other.as_dict()

    def __reduce__(self) -> Any:
        return Outcome, (self.ranks, self.scores, self.reason)

    def __repr__(self) -> str:
        return f"Outcome(ranks={self.ranks}, scores={self.scores}, reason={self.reason!r})"


def rank_by(merits: list[int], sides: list[int]) -> list[int]:
    """Each seat's rank, from one merit per side; more is better."""
    ranks = []
    for side in sides:
        rank = 1
        for merit in merits:
            if merit > merits[side]:
                rank += 1
        ranks.append(rank)
    return ranks


def side_points(ranks: Sequence[int], sides: Sequence[int], side: int) -> float:
    """The share of the other sides that `side` beat, a tie counting half."""
    own = ranks[sides.index(side)]
    beaten, others = 0.0, 0
    for seat in range(len(sides)):
        if sides[seat] != side and sides.index(sides[seat]) == seat:  # each side counts once
            others += 1
            beaten += 1.0 if own < ranks[seat] else 0.5 if own == ranks[seat] else 0.0
    return beaten / others if others else float(own == 1)
