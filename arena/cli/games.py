from typing import Annotated

import typer

from arena.cli.shared import say


def games(game: Annotated[str | None, typer.Argument(metavar="[GAME]")] = None) -> None:
    """List the games, or show one game's options and notation.

    \b
    Example:
      arena games hexagonos
    """
    from arena.games.registry import find_spec, game_ids
    from arena.protocol.narrator import option_word

    if game is None:
        for spec in map(find_spec, game_ids()):
            say([f"{spec.id:11} {','.join(map(str, spec.players)):12} {spec.summary}"])
        return
    spec = find_spec(game)
    lines = [f"{spec.title} ({spec.id}): {spec.summary}"]
    lines += [
        f"players: {', '.join(map(str, spec.players))}",
        f"moves: {spec.notation}",
        "options:",
    ]
    for option in spec.options:
        default = option_word(option.default) or "none"
        lines += [
            f"  {option.name}: {option.meaning}",
            f"      {option.allowed}; default {default}",
        ]
    say(lines)
