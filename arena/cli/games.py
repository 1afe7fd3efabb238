from typing import Annotated

import typer

from arena.cli.shared import Style, StyleOption, say
from arena.errors import InputError
from arena.lazy import pd


def games(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]")] = None,
    rules: Annotated[
        bool, typer.Option("--rules", help="Print the game's rules and notation, as Markdown.")
    ] = False,
    style: StyleOption = Style.TABLE,
) -> None:
    """List the games, or show one game's options and notation.

    `arena games openspiel` lists the games of OpenSpiel.

    \b
    Example:
      arena games hexagonos --rules
    """
    from arena.config.books import SHIPPED
    from arena.games.registry import find_spec, game_ids, openspiel_ids
    from arena.games.rulebooks import rules_text
    from arena.protocol.narrator import option_word

    if game is None or game.lower().rstrip(":") == "openspiel":
        if rules:
            raise InputError("--rules needs a game, as in: arena games bridge --rules")
        _list(openspiel_ids() + openspiel_ids(refused=True) if game else game_ids(), style)
        return
    spec = find_spec(game)
    if rules:
        say(rules_text(spec).splitlines())
        return
    rows = [[o.name, option_word(o.default) or "none", o.allowed, o.meaning] for o in spec.options]
    if style != Style.TABLE:
        _print_for_programs(rows, ["option", "default", "allowed", "meaning"], style)
        return
    lines = [
        f"{spec.title} ({spec.id}): {spec.summary}",
        f"players: {', '.join(map(str, spec.players))}",
        f"moves: {spec.notation}",
        "options:",
    ]
    for name, default, allowed, meaning in rows:
        lines += [f"  {name}: {meaning}", f"      {allowed}; default {default}"]
    for skill in spec.skill:
        words = [f"--players {skill.players}"] if skill.players != 2 else []
        words += [f"-o {name}={option_word(value)}" for name, value in skill.options.items()]
        words += [f"--openings {skill.random_opening}"] if skill.random_opening else []
        lines += [f"{skill.why} Skill decides with:", f"  {' '.join(words)}"]
    books = sorted(path.stem for path in SHIPPED.glob(f"{spec.id}*.txt"))
    lines += [f"books of even openings: {', '.join(books)}"] if books else []
    say(lines)


def _list(ids: list[str], style: Style) -> None:
    from arena.games.registry import find_spec

    specs = list(map(find_spec, ids))
    if style != Style.TABLE:
        rows = [[s.id, s.title, ",".join(map(str, s.players)), s.summary] for s in specs]
        _print_for_programs(rows, ["game", "title", "players", "summary"], style)
        return
    width = max(10, *map(len, ids)) + 1
    for spec in specs:
        counts = spec.players
        many = len(counts) > 6 and counts == list(range(counts[0], counts[-1] + 1))
        players = f"{counts[0]}-{counts[-1]}" if many else ",".join(map(str, counts))
        say([f"{spec.id:{width}} {players:12} {spec.summary}"])


def _print_for_programs(rows: list[list[str]], columns: list[str], style: Style) -> None:
    from arena.report.tables import print_frame

    print_frame(pd.DataFrame(rows, columns=columns), style)
