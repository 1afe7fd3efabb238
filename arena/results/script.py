"""What one seat's engine was sent in a stored game, to bring a new process to the same decision."""

from collections.abc import Iterator
from typing import NamedTuple

from librt.strings import BytesWriter

from arena.errors import InputError
from arena.protocol.handshake import PROTOCOL_VERSION
from arena.protocol.narrator import Introduction, Narrator
from arena.protocol.time_control import parse_time_control
from arena.referee.clock import Clock
from arena.referee.referee import bot_seed, luck_of
from arena.results.engines import StoredEngine
from arena.results.reader import Reader, StoredGame
from arena.results.replay import Ply, Replayer, unpack
from arena.rules.game import NO_TIMER, TIMEOUT, Game, State, View


class Request(NamedTuple):
    """One turn's lines, up to its `go` and any `stop`."""

    lines: bytes
    view: View
    seconds: float  # that its clock allowed, or 0 without one


class Script(NamedTuple):
    engine: StoredEngine
    game: Game
    seat: int
    seed: int
    opening: bytes  # up to `isready`
    timed: bool
    requests: Iterator[Request] | None  # None if it failed before its first turn


def _requests(
    state: State, plies: list[Ply], narrator: Narrator, clock: Clock
) -> Iterator[Request]:
    """The seat's turns among the `plies`, and the next one.

    They come one by one, since each state and view of OpenSpiel's holds the game's whole history.
    """
    seat, span, timer = narrator.seat, NO_TIMER, 0.0
    for made in (*plies, None):
        asked = made is None or made.source in ("engine", "timer")
        if asked and state.game.timer and state.timer_span() != span:
            span, timer = state.timer_span(), state.game.timer
        if asked and state.to_move == seat:
            out = BytesWriter()
            narrator.write_turn(out, state, state.legal_to_send())
            clock.write_go(out, -1 if span == NO_TIMER else timer)
            out.write(b"stop\n" if made and made.source == "timer" else b"")
            yield Request(out.getvalue(), state.view(seat), clock.left)
        if made:
            timer = max(0.0, timer - made.think_ms / 1000)
            if asked and made.seat == seat:
                clock.charge(made.think_ms / 1000)
            move = TIMEOUT if made.move == "timeout" else state.parse(made.move, state.legal())
            narrator.witness(state, move)
            state.apply(move)


def script(reader: Reader, game: StoredGame, ply: int | None) -> Script:
    """From `hai` to the `go` for this ply: by default that of the first forfeit, or else the last.

    The seat's earlier turns are asked too, since a bot's later moves may rest on them.
    """
    plies, forfeits = unpack(reader.moves(game.number)), reader.forfeits(game.number)
    start = Replayer(reader).start(game)
    if ply is None:
        ply = forfeits[0].ply if forfeits else len(plies) - 1
    state, rules = start.copy(), start.game
    for made in plies[:ply]:
        state.play(made.move)
    if ply > len(plies) or state.outcome is not None:
        raise InputError(
            f"there is no decision at ply {ply}: the game ended after {len(plies)} moves"
        )
    failed_early = [f.seat for f in forfeits if f.at_start and f.ply == ply]
    seat = failed_early[0] if failed_early else state.to_move
    engine = next(e for e in reader.manifest.engines if e.name == game.seats[seat].engine)
    if engine.settings.protocol != "hai":
        raise InputError(f"{engine.name} speaks GTP: export the game as sgf, and load that")
    options = {
        key: text for owner, key, text in reader.options(game.number) if owner == engine.name
    }
    options = engine.settings.options | options
    # A store of format 1 does not know what an engine declared.
    as_typed = "".join(f"setoption name {name} value {text}\n" for name, text in options.items())
    intro = Introduction(rules)
    seed = bot_seed(luck_of(rules, game.key, game.rotation, game.seats[0].engine), seat)
    settings = engine.handshake().settings(options) if engine.declared else as_typed
    opening = f"hai {PROTOCOL_VERSION}\n{settings}{intro.lines(seat, seed)}isready\n".encode()
    narrator = Narrator(intro, seat, engine.wants)
    clock = Clock(
        parse_time_control(engine.settings.time or reader.manifest.labels[game.label].time)
    )
    requests = None if failed_early else _requests(start, plies[:ply], narrator, clock)
    return Script(engine, rules, seat, seed, opening, clock.timed, requests)
