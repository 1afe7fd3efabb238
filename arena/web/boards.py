"""A position as the page shows it to someone who may not know everything."""

from typing import Any, TypedDict

from arena.rules.drawing import Drawing
from arena.rules.game import State
from arena.rules.picture import Picture

_NOT_PUBLIC = "This game has secrets, so\nonly its replay will show\nthe position."


class PictureDocument(TypedDict):
    svg: str
    box: str


def picture_document(picture: Picture) -> PictureDocument:
    return {"svg": "".join(picture.shapes), "box": picture.view_box()}


def drawing_of(state: State) -> Drawing[Any]:
    own: Drawing[Any] | None = state.game.drawing
    return own or Drawing()


def _drawing_draws(state: State) -> bool:
    return type(drawing_of(state)).draw is not Drawing.draw


def has_picture(state: State) -> bool:
    """Whether `table_for` gives more than the game's text."""
    return _drawing_draws(state) or not (state.game.hidden or type(state).draw is State.draw)


def table_for(state: State, last: int, seat: int | None) -> Picture:
    """The table as a seat may see it, or as everyone may."""
    picture = Picture()
    if not state.game.has_secrets() or _drawing_draws(state):
        state.draw(picture, last)
    else:  # a plug-in's own `draw` has made no promise to keep secrets
        picture.lines(_NOT_PUBLIC if seat is None else state.diagram(seat))
    return picture
