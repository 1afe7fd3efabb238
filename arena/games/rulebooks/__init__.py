"""The rules and notation of the ten games, as Markdown, for people and for bots that read."""

import contextlib
import re
from importlib.resources import files

from arena.errors import InputError
from arena.games.registry import OPENSPIEL, is_built_in
from arena.rules.game import Game
from arena.rules.spec import GameSpec


def _terms(spec: GameSpec, game: Game | None) -> list[str]:
    heading = "## In this game"
    if game is None and spec.id.startswith(OPENSPIEL) and spec.rulebook:
        with contextlib.suppress(InputError):  # it cannot be played without options
            game, heading = spec.load(spec.players[0], {}), "## With the default options"
    terms = game.drawing.terms(game.start("")) if game and game.drawing else ""
    return [heading, terms] if terms else []


def rules_text(spec: GameSpec, game: Game | None = None) -> str:
    """A game's rulebook. That of a game from elsewhere is made of what its spec says.

    With `game`, it also says what that game's options have settled.
    """
    if not is_built_in(spec.id):
        parts = [f"# {spec.title}", spec.rulebook or spec.summary, *_terms(spec, game)]
        parts += ["## Notation", spec.notation]
        return "\n\n".join(part.strip() for part in parts) + "\n"
    pages = [(files(__name__) / f"{name}.md").read_text("utf-8") for name in (spec.id, "common")]
    return re.sub(r"\[([^][]+)\]\([\w./#-]+\)", r"\1", "\n".join(pages))  # links lead nowhere here
