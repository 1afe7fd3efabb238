"""What the play page reads."""

from typing import NotRequired, TypedDict

from arena.report.pages.documents import BoardSeat
from arena.rules.picture import Point
from arena.web.boards import PictureDocument


class Sequel(TypedDict):
    """A game to go on to, such as a rematch."""

    title: str
    wish: dict[str, object]  # the page sends it back to start that game


class StepDocument(TypedDict):
    kind: str
    label: str
    at: Point
    radius: float
    dotted: NotRequired[bool]
    preview: NotRequired[PictureDocument]


class LegalMove(TypedDict):
    move: str
    name: str  # no other legal move has the same
    steps: list[int]


class ChoicesDocument(TypedDict):
    legal: list[LegalMove]
    steps: list[StepDocument]  # all else names a step by its place here
    spots: list[int]  # one step for each spot that may be clicked, if only in vain
    prompts: dict[str, str]  # by the steps made so far, with "KIND LABEL" on a line for each
    may_hint: bool


class SeatDocument(BoardSeat):
    partner: bool  # of the person
    hand: PictureDocument


class Position(TypedDict):
    game: str
    title: str
    goal: str
    notation: str
    seat: int
    seats: list[SeatDocument]
    table: PictureDocument | None
    text: str  # in place of the table, for a game that draws none
    wiped: PictureDocument | None  # the last board that was cleared away
    last_at: Point | None  # where on the table the last move was made
    moves: list[tuple[int, str]]  # the latest ones
    moves_made: int
    forfeits: list[str]


class Sitting(TypedDict):
    version: int
    position: Position
    choices: ChoicesDocument | None  # while the person is to move
    may_undo: bool
    ending: str
    sequels: list[Sequel]


class ModeDocument(TypedDict):
    title: str
    group: str
    players: int
    options: dict[str, str]


class OptionDocument(TypedDict):
    name: str
    default: str
    meaning: str


class GameMenu(TypedDict):
    summary: str
    modes: list[ModeDocument]
    mode: int  # the one that the rest is for
    seats: list[tuple[int, str]]  # from the first to move, each with its title
    sides: list[int]
    options: list[OptionDocument]
    opponents: list[str]


class ListedGame(TypedDict):
    id: str
    title: str
    group: str


class Menu(TypedDict):
    games: list[ListedGame]
    game: str  # the one to begin with
