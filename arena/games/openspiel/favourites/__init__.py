"""The best-known games of OpenSpiel, each with a picture, plain names for its moves, and rules.

`square_drawing` draws every board, and `card_drawing` every table of cards or dice. A game's own
module only reads OpenSpiel's state for them, and says what its moves and endings are called.
"""

from importlib.resources import files

from arena.games.openspiel.favourites.checkers_drawing import Checkers
from arena.games.openspiel.favourites.chess_drawing import Chess
from arena.games.openspiel.favourites.dice_drawing import LiarsDice
from arena.games.openspiel.favourites.drawing import Favourite
from arena.games.openspiel.favourites.go_drawing import Go
from arena.games.openspiel.favourites.lines_drawing import ConnectFour, TicTacToe
from arena.games.openspiel.favourites.matrix_drawing import MATRICES, Matrix, Repeated
from arena.games.openspiel.favourites.othello_drawing import Othello
from arena.games.openspiel.favourites.poker_drawing import Kuhn, Leduc

FAVOURITES: dict[str, type[Favourite]] = {
    "checkers": Checkers,
    "chess": Chess,
    "connect_four": ConnectFour,
    "go": Go,
    "kuhn_poker": Kuhn,
    "leduc_poker": Leduc,
    "liars_dice": LiarsDice,
    "othello": Othello,
    "repeated_game": Repeated,
    "tic_tac_toe": TicTacToe,
    **dict.fromkeys(MATRICES, Matrix),
}


def rulebook(name: str) -> str:
    """The rules of a favourite, as Markdown. Any other game has none."""
    if name not in FAVOURITES:
        return ""
    return (files(__name__) / f"{FAVOURITES[name].page}.md").read_text("utf-8")
