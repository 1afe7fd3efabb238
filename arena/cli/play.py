import secrets
from itertools import cycle
from typing import Annotated

import typer

from arena.cli import shared
from arena.cli.shared import say
from arena.errors import InputError


def play(
    game: shared.GameName,
    more: Annotated[list[str] | None, typer.Argument(metavar="[ENGINE...]")] = None,
    vs: Annotated[
        list[str] | None,
        typer.Option(metavar="ENGINE", help="Your opponents; mcts if it can play, or random."),
    ] = None,
    seat: Annotated[int | None, typer.Option(min=0, help="Your seat; the first to move.")] = None,
    players: shared.Players = None,
    option: shared.GameOptions = None,
    time: shared.Time = None,
    move: shared.MoveTime = None,
    nodes: shared.Nodes = None,
    seed: shared.Seed = None,
) -> None:
    """Play a game yourself, against bots.

    The bots have a second a move by default. You have no clock and no timer.

    \b
    Example:
      arena play hexagonos --vs mcts greedy
    """
    from arena.api import plan_for
    from arena.games.registry import find_spec
    from arena.referee.jobs import Job, Slot
    from arena.referee.single import checked_referee, play_with
    from arena.report.game_text import seats_in_turn
    from arena.report.terminal.player import HELP, Commentary, TerminalPlayer
    from arena.rules.outcome import Outcome
    from arena.tournament.preparing import ready_setup

    opponents = [*(vs or []), *(more or [])] or ["mcts"]
    usual = min(find_spec(game).players, key=lambda count: abs(count - len(opponents) - 1))
    given = {
        "game": game,
        "players": usual if players is None else players,
        "options": shared.game_options(option),
        "time": shared.time_control(time, move, nodes) or {"move": 1},
        "engines": opponents,
    }
    plan = plan_for(None, given)
    (planned,) = plan.labels.values()
    if not (vs or more or planned.game.can_rebuild()):  # then no bot can search
        plan = plan_for(None, given | {"engines": ["random"]})
    spec, seat = planned.spec, seats_in_turn(planned.game)[0] if seat is None else seat
    if seat >= spec.players:
        raise InputError(f"--seat must be below {spec.players}, the number of players")
    if (vs or more) and len(opponents) >= spec.players:
        raise InputError(f"{spec.players} players leave no seat for {len(opponents)} opponents")
    bots = cycle(plan.engines)
    names = tuple("you" if place == seat else next(bots) for place in range(spec.players))
    job = Job(Slot(0, 0, 0), spec.label, seed or secrets.token_hex(16), names)
    commentary = Commentary(seat, names)
    with ready_setup(plan, lambda line: say([line])) as setup, checked_referee(setup) as referee:
        say([f"You have seat {seat}. {HELP}"])
        record = play_with(referee, job, {seat: TerminalPlayer()}, commentary)
    commentary.show_ending(Outcome(record.ranks, record.scores, record.reason))
