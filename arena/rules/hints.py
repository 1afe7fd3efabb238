"""A game's settings for the search."""

from typing import Final

NEVER: Final = 1 << 30  # for `expand_after`, where a tree would learn nothing


class SearchHints:
    """How the game-independent search should spend its simulations on one game."""

    def __init__(
        self,
        exploration: float = 0.7,
        width: int = 0,
        prior: float = 0.0,
        rave: int = 0,
        horizon: int = 10_000,
        expand_after: int = 2,
        score_scale: float = 10.0,
        moves_per_seat: int = 30,
    ) -> None:
        self.exploration = exploration  # UCB's constant, for values from 0 to 1
        self.width = width  # a node keeps this many moves, the best by `move_value`; 0 keeps all
        self.prior = prior  # the bonus of a node's best `move_value`; it fades with visits
        self.rave = rave  # visits at which real results and RAVE's weigh the same; 0 is off
        self.horizon = horizon  # a playout stops after this many moves, and `value` judges it
        self.expand_after = expand_after  # visits to a move before the tree grows beyond it
        self.score_scale = score_scale  # the lead that the default `value` counts as 75%
        self.moves_per_seat = moves_per_seat  # in a typical game, for sharing out a clock
