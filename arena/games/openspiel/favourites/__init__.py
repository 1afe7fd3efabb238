"""The best-known games of OpenSpiel, each with a picture, plain names for its moves, and rules."""

from importlib.resources import files

from arena.games.openspiel.favourites.drawing import Favourite

FAVOURITES: dict[str, type[Favourite]] = {}


def rulebook(name: str) -> str:
    """The rules of a favourite, as Markdown. Any other game has none."""
    if name not in FAVOURITES:
        return ""
    return (files(__name__) / f"{FAVOURITES[name].page}.md").read_text("utf-8")
