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
    from arena.tournament.books import SHIPPED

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
    for skill in spec.skill:
        words = [f"--players {skill.players}"] if skill.players != 2 else []
        words += [f"-o {name}={option_word(value)}" for name, value in skill.options.items()]
        words += [f"--openings {skill.random_opening}"] if skill.random_opening else []
        lines += [f"{skill.why} Skill decides with:", f"  {' '.join(words)}"]
    books = sorted(path.stem for path in SHIPPED.glob(f"{spec.id}*.txt"))
    lines += [f"books of even openings: {', '.join(books)}"] if books else []
    say(lines)
