import contextlib
import secrets
import textwrap
from itertools import cycle
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import shared
from arena.cli.shared import say
from arena.errors import InputError, nearest

if TYPE_CHECKING:
    from arena.referee.table import Table
    from arena.rules.game import State

_HELP = "Type a move, 'moves' for the legal ones ('moves r7' for those with r7), or 'resign'."


def play(
    game: shared.GameName,
    more: Annotated[list[str] | None, typer.Argument(metavar="[ENGINE...]")] = None,
    vs: Annotated[
        list[str] | None, typer.Option(metavar="ENGINE", help="Your opponents; mcts by default.")
    ] = None,
    seat: Annotated[int, typer.Option(min=0, help="Your seat; seat 0 moves first.")] = 0,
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
    from arena.referee.jobs import Audition, Job, Setup, Slot
    from arena.referee.referee import Referee
    from arena.report.game_text import outcome_lines
    from arena.tournament.document import Document
    from arena.tournament.plan import make_plan

    opponents = [*(vs or []), *(more or [])] or ["mcts"]
    given = {
        "game": game,
        "players": len(opponents) + 1 if players is None else players,
        "options": shared.game_options(option),
        "time": shared.time_control(time, move, nodes) or {"move": 1},
        "engines": shared.engine_entries(opponents),
    }
    plan = make_plan(Document("", given))
    (event,) = (planned.event for planned in plan.events.values())
    if seat >= event.players:
        raise InputError(f"--seat must be below {event.players}, the number of players")
    if (vs or more) and len(opponents) >= event.players:
        raise InputError(f"{event.players} players leave no seat for {len(opponents)} opponents")
    bots = cycle(plan.engines)
    engines = tuple("" if place == seat else next(bots) for place in range(event.players))
    names = [name or "you" for name in engines]
    with contextlib.closing(Referee(Setup(plan.engines, {event.label: event}))) as referee:
        for name in filter(None, dict.fromkeys(engines)):
            if problem := referee.audition(Audition(name)).problem:
                raise InputError(f"{name} failed the start-up check: {problem}")
        key = seed or secrets.token_hex(16)
        table = referee.open_table(Job(Slot(0, 0, 0), event.label, key, engines))
        say([f"You have seat {seat}. {_HELP}"])
        _take_turns(table, seat, names)
        say(outcome_lines(table.finish(), names))
        referee.bench.release_all()


def _take_turns(table: "Table", seat: int, names: list[str]) -> None:
    from arena.referee.faults import EngineError, SuspendedError
    from arena.report.game_text import forfeit_lines, position

    state = table.state
    while table.running() and seat not in table.forfeited:
        before, plies = state.copy(), len(table.texts)
        mover = state.to_move
        if mover == seat:
            say(["", position(state, seat)])
            chosen = _ask(state)
            if chosen is None:
                table.forfeit(seat, EngineError("resign", "you resigned"))
            else:
                table.make(chosen, "e")
            continue
        try:
            table.step()
        except SuspendedError as error:
            raise InputError(f"the game is void: {error}") from None
        for text in table.texts[plies:]:
            seen = text if text == "timeout" else before.seen_as(state.game.read_move(text), seat)
            if seen:
                say([f"{names[mover]} (seat {mover}) plays {seen}"])
        if table.forfeits and table.forfeits[-1].seat == mover and len(table.texts) == plies:
            say(forfeit_lines(table.forfeits[-1], names)[:2])
    while table.running():
        table.step()
    say(["", position(state, seat)])


def _ask(state: "State") -> int | None:
    """The person's move, or None if they give up."""
    legal = state.legal_moves()
    while True:
        try:
            word, _, rest = input("your move> ").strip().lower().partition(" ")
        except EOFError:
            return None
        if word in ("resign", "quit", "exit"):
            return None
        if word in ("moves", "legal", "?"):
            matching = " ".join(move for move in legal if rest.strip() in move)
            say(textwrap.wrap(matching or "There is no such move.", 100, break_on_hyphens=False))
        elif word in ("", "help"):
            say([_HELP])
        else:
            typed = word + rest.replace(" ", "")
            try:
                return state.parse(typed, state.legal())
            except InputError as error:
                say([f"{error}{nearest(typed, legal)}", f"For example: {legal[0]}. {_HELP}"])
