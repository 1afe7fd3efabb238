"""One game as arrays, for learning: an observation of fixed shape, and a dense set of actions.

A move is made by one action, or by several in a row, such as a tile, its turn and its place.
`chosen` is the actions taken so far towards the present move. The methods write into part of a
flat array that starts at `at` and is full of zeros.

An encoding is a released interface. Any change to one needs a new `version`.
"""

import math
from typing import Any, Generic, TypeVar

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr, u8

from arena.rules.cells import GridGame
from arena.rules.game import NO_MOVE, Game, State

S = TypeVar("S", bound=State)


@mypyc_attr(allow_interpreted_subclasses=True)
class Encoding(Generic[S]):
    def __init__(self, shape: list[int], actions: int, version: int = 1) -> None:
        self.shape = shape
        self.actions: i64 = actions
        self.version = version
        self.low, self.high = 0.0, 1.0  # the bounds of an observation's numbers
        self.revises = False  # whether it gives `revise`
        self.size: i64 = math.prod(shape)

    def observe(self, state: S, seat: i64, chosen: list[int], out: vec[float], at: i64) -> None:
        """What `seat` knows, from its own point of view, as numbers from `low` to `high`.

        It is a function of that seat's view and of `chosen`, which is empty unless it is to move.
        """
        raise NotImplementedError

    def extent(self, state: S) -> i64:
        """How far `observe` may write. A batch is quicker if it knows that the rest stays 0."""
        return self.size

    def revise(self, state: S, chosen: list[int], out: vec[float], at: i64) -> None:
        """Turn the mover's observation from earlier in this move into the present one.

        A batch is quicker with it where observations are large, and an action changes little.
        """
        raise NotImplementedError

    def actions_of(self, state: S, move: int) -> list[int]:
        """The actions that make a legal move. No move's list may begin with another's."""
        return [move]

    # These two follow from `actions_of`. A game may have a quicker way to the same answers.

    def mark_legal(self, state: S, chosen: list[int], out: vec[u8], at: i64) -> None:
        """Set to 1 each action that leads on from `chosen` to a legal move."""
        count = len(chosen)
        for move in state.legal():
            actions = self.actions_of(state, move)
            if count == 0 or actions[:count] == chosen:
                out[at + actions[count]] = 1

    def move_of(self, state: S, chosen: list[int]) -> int:
        """The move that these legal actions complete, or `NO_MOVE` if it needs more."""
        for move in state.legal():
            if self.actions_of(state, move) == chosen:
                return move
        return NO_MOVE


class GridPlanes:
    """Lays a grid out as an array of rows, columns and planes, with the planes last."""

    def __init__(self, game: GridGame, planes: int) -> None:
        places = game.grid.places
        self.rows = 1 + max([r for _, r in places])
        self.columns = 1 + max([q for q, _ in places])
        self.shape: list[int] = [self.rows, self.columns, planes]
        # Where each cell's first plane is.
        self.starts: vec[i64] = vec[i64]([(r * self.columns + q) * planes for q, r in places])


def seats_after(seat: i64, other: i64, players: i64) -> i64:
    """0 for the seat itself, 1 for the next, and so on: how a seat numbers the others."""
    return (other - seat + players) % players


class ViewEncoding(Encoding[State]):
    """The default for a grid game whose view has a `board` from cells' names to seats.

    Its planes are one for each seat, counted from the observer; then the cells that exist, and the
    cells that the observer may play now. An action is a cell.
    """

    def __init__(self, game: GridGame) -> None:
        self.grid = game.grid
        self.planes = GridPlanes(game, game.players + 2)
        super().__init__(self.planes.shape, game.grid.size)

    def observe(self, state: State, seat: i64, chosen: list[int], out: vec[float], at: i64) -> None:
        players, starts = state.game.players, self.planes.starts
        board: dict[str, Any] = state.knowledge(seat).get("board", {})
        for name, owner in board.items():
            if isinstance(owner, int) and 0 <= owner < players:
                out[at + starts[self.grid.cell(name)] + seats_after(seat, owner, players)] = 1.0
        for cell in range(self.grid.size):
            out[at + starts[cell] + players] = 1.0
        if state.outcome is None and state.to_move == seat:
            for move in state.legal():
                out[at + starts[move] + players + 1] = 1.0


def encoding_of(game: Game) -> Encoding[Any] | None:
    """A new encoding for the game, if it has one or a default fits it."""
    if game.spec is not None and game.spec.encoding is not None:
        own: Encoding[Any] = game.spec.encoding(game)
        return own
    if isinstance(game, GridGame):
        start = game.start("")
        cells_only = all([move < game.grid.size for move in start.legal()])
        if cells_only and isinstance(start.knowledge(0).get("board"), dict):
            return ViewEncoding(game)
    return None
