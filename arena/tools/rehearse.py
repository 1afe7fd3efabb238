"""Brings a new process of a bot to one decision of a stored game, for a debugger.

What a bot that looks ahead is sent depends on what it asks, and its questions are not stored. So
it is run through the game's script again, and the answers are written down as they are given.
"""

import contextlib
import math
import os
import sys
from pathlib import Path

from arena.errors import InputError
from arena.processes.faults import EngineError, VoidError
from arena.processes.spec import EngineSpec
from arena.programs.earlier import launch_again
from arena.protocol.handshake import LOOKAHEAD
from arena.protocol.lookahead import Lookahead
from arena.protocol.narrator import Introduction
from arena.referee.hai import HaiEngine
from arena.referee.jobs import Setup
from arena.referee.questions import Questions
from arena.referee.warm import WarmEngines
from arena.results.printable import printable
from arena.results.reader import reading
from arena.results.script import Script, script
from arena.tools.rerun import stored_setup
from arena.tournament.plan import environment_of

_STEP_S = 0.2  # between two looks at what the bot has said
_SLACK_S = 2.0  # on top of a turn's clock, since no result is at stake


def write_input(folder: Path, game_id: str, ply: int | None, command: list[str]) -> None:
    """Print the bot's input. `command` is sent it too, and may take as long as it likes."""
    with reading(folder) as reader:
        found, manifest = script(reader, reader.game(game_id), ply), reader.manifest
    if command:
        spec = EngineSpec(found.engine.name, tuple(command), os.getcwd())
        _rehearse(found, spec, Setup({spec.name: spec}, {}, log=True))
    elif LOOKAHEAD not in found.engine.wants:
        _write(found.opening)
        for request in found.requests or ():
            _write(request.lines)
    else:
        try:
            env = environment_of(manifest, found.engine)
            spec = launch_again(found.engine, folder.resolve(), env)
        except InputError as error:
            raise InputError(
                f"{error}. It looks ahead, so it must be run: end this line with -- COMMAND"
            ) from None
        _rehearse(found, spec, stored_setup(manifest, {spec.name: spec}, folder))
        if found.timed and found.requests:
            _tell(
                f"note: these answers fit only if {spec.name} asks the same questions again. If it "
                "goes by its clock, add '-- COMMAND', such as '-- gdbserver :9000 ./bot'"
            )


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _tell(text: str) -> None:
    for line in text.splitlines():
        print(printable(line), file=sys.stderr, flush=True)


def _rehearse(found: Script, spec: EngineSpec, setup: Setup) -> None:
    """With `setup.log` the traffic goes to stderr, and no time is limited."""
    lookahead = Lookahead(found.game, Introduction(found.game), found.seat, found.seed)
    with contextlib.closing(WarmEngines(setup)) as engines:
        try:
            engine = engines.launch(spec)
        except EngineError as error:
            raise InputError(error.detail) from None
        assert isinstance(engine, HaiEngine)
        process, questions = engine.process, Questions(engine.process, lookahead)
        engine.questions, questions.copy_to = questions, _write
        _write(found.opening)
        process.send(found.opening)
        patience = math.inf if setup.log else setup.timeouts.start + setup.timeouts.ready
        try:
            if found.requests is None:
                engine.farewell()
                _await_move(engine, patience)
            for request in found.requests or ():
                _write(request.lines)
                questions.begin_turn(request.view)
                process.ask(request.lines)
                process.may_ask, engine.last_answer = True, ""
                limit = request.seconds + _SLACK_S if request.seconds else setup.timeouts.stall
                _await_move(engine, limit + patience)
                patience = patience if setup.log else 0.0  # it has started up
        except EngineError as error:
            engine.leave(error)
            _tell(f"{engines.poller.take_log()}{spec.name} got no further: {error.explain()}")


def _await_move(engine: HaiEngine, limit: float) -> None:
    poller, move = engine.process.poller, None
    while move is None:
        if poller.elapsed() > limit:
            raise engine.silence("time", "move", limit)
        with contextlib.suppress(VoidError):  # no clock decides anything here
            move = engine.read_answer(poller.elapsed() + _STEP_S)
        _tell(poller.take_log())
