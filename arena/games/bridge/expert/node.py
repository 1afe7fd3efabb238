"""One position in the tree of the Hex search."""

import math
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.bridge.expert.board import Board
from arena.games.bridge.expert.patterns import FEATURES, Patterns

NOBODY: Final = -1
DROPPED: Final = -1e9


class Settings:
    """The search's constants."""

    def __init__(self) -> None:
        self.bias: float = 1.5  # the bonus of a move whose prior is 1; it fades with visits
        self.rave: float = 300.0  # visits at which real results and RAVE's weigh the same
        self.rave_start: float = 12.0  # even results with which RAVE begins
        self.expand_after: float = 5.0  # visits to a move before the tree grows beyond it
        self.examine_after: float = 150.0  # visits before a position's links are searched
        self.least_prior: float = 0.003  # of a move that is searched before that


class Node:
    def __init__(
        self, board: Board, spots: vec[i64], patterns: Patterns, settings: Settings, least: float
    ) -> None:
        scratch = vec[i64]([0] * FEATURES)
        weights = vec[float]([patterns.likelihood(board, spot, scratch) for spot in spots])
        total = 0.0
        for weight in weights:
            total += weight
        least = min(least, 0.5 / float(len(spots) + 1)) * total
        kept = [place for place in range(len(spots)) if weights[place] >= least]
        self.seat: i64 = board.seat
        self.spots = vec[i64]([spots[place] for place in kept])
        self.priors = vec[float]([settings.bias * weights[place] / total for place in kept])
        self.bonus = self.priors[:]
        self.visits = vec[float]([0.0] * len(kept))
        self.wins = self.visits[:]
        self.rave_visits = vec[float]([settings.rave_start] * len(kept))
        self.rave_wins = vec[float]([0.5 * settings.rave_start] * len(kept))
        self.children: list[Node | None] = [None] * len(kept)
        self.total: float = 0.0
        self.examined = False  # then it has every move that may not lose
        self.fills = vec[i64]()  # what was filled in here, as 4 * spot + colour
        self.winner: i64 = NOBODY
        self.best: i64 = -1  # a move that is proved to win

    def inherit(self, old: "Node") -> None:
        """Take over what another node of this position has learned."""
        places = {old.spots[edge]: edge for edge in range(len(old.spots))}
        for edge in range(len(self.spots)):
            place = places.get(self.spots[edge])
            if place is not None:
                self.visits[edge], self.wins[edge] = old.visits[place], old.wins[place]
                self.rave_visits[edge] = old.rave_visits[place]
                self.rave_wins[edge] = old.rave_wins[place]
                self.children[edge] = old.children[place]
                self.total += old.visits[place]
                self.fade(edge)

    def fade(self, edge: i64) -> None:
        self.bonus[edge] = self.priors[edge] / math.sqrt(self.visits[edge] + 1.0)

    def drop(self, edge: i64) -> None:
        self.priors[edge] = self.bonus[edge] = DROPPED

    def select(self, rave: float) -> i64:
        """The move to try next, or -1 if all are dropped."""
        visits, wins, bonus = self.visits, self.wins, self.bonus
        rave_visits, rave_wins = self.rave_visits, self.rave_wins
        best: i64 = -1
        best_score = -1.0
        for edge in range(i64(len(visits))):
            scale = 1.0 + rave_visits[edge] / rave
            score = (wins[edge] * scale + rave_wins[edge]) / (
                visits[edge] * scale + rave_visits[edge]
            ) + bonus[edge]
            if score > best_score:
                best, best_score = edge, score
        return best

    def credit(self, edge: i64, winner: i64, colours: vec[i64]) -> None:
        won, colour = 1.0 if winner == self.seat else 0.0, self.seat + 1
        self.total += 1.0
        self.visits[edge] += 1.0
        self.wins[edge] += won
        self.fade(edge)
        spots, rave_visits, rave_wins = self.spots, self.rave_visits, self.rave_wins
        for other in range(i64(len(spots))):
            owner = colours[spots[other]]
            share = float(i64(owner * owner == colour * colour))  # a branch would be mispredicted
            rave_visits[other] += share
            rave_wins[other] += share * won

    def standing(self, edge: i64) -> float:
        if self.priors[edge] == DROPPED:
            return -1.0 / (self.visits[edge] + 1.0)
        return self.visits[edge] + self.wins[edge] + 0.1 * self.priors[edge]

    def ranked(self) -> list[int]:
        order = sorted([(-self.standing(edge), edge) for edge in range(len(self.spots))])
        return [self.best] if self.best >= 0 else [edge for _, edge in order]
