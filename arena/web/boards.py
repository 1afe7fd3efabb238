"""A position as the page shows it to someone who may not know everything."""

from typing import Any

from arena.rules.drawing import Drawing
from arena.rules.game import State
from arena.rules.picture import Picture


def picture_document(picture: Picture) -> dict[str, str]:
    return {"svg": "".join(picture.shapes), "box": picture.view_box()}


def drawing_of(state: State) -> Drawing[Any]:
    own: Drawing[Any] | None = state.game.drawing
    return own or Drawing()


def table_for(state: State, last: int, seat: int | None) -> Picture:
    """The table as a seat may see it, or as everyone may."""
    picture = Picture()
    drawing = state.game.drawing
    if not state.game.hidden or (drawing is not None and type(drawing).draw is not Drawing.draw):
        state.draw(picture, last)
    elif seat is not None:  # a plug-in's own `draw` has made no promise to keep secrets
        picture.lines(state.diagram(seat))
    return picture
