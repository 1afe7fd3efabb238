"""Games between real subprocesses, without a tournament around them."""

import contextlib

import arena
from arena.processes.spec import EngineSpec
from arena.protocol.time_control import parse_time_control
from arena.referee.jobs import Job, LabelSpec, Record, Setup, Slot, Timeouts, Void
from arena.referee.referee import Referee


@contextlib.contextmanager
def refereeing(
    folder, engines, game="bridge", time="nodes=1", margin=0.1, stall=30, ready=30, **options
):
    """A function that plays one game, with the engines seated in the given order."""
    options = options or {"size": 3}
    rules = arena.load_game(game, len(engines), **options)
    specs = {
        engine["name"]: EngineSpec(
            **{**engine, "command": tuple(engine["command"])}, folder=str(folder)
        )
        for engine in engines
    }
    spec = LabelSpec(game, game, len(engines), rules.options, parse_time_control(time))
    setup = Setup(specs, {game: spec}, margin, Timeouts(ready=ready, stall=stall))
    with contextlib.closing(Referee(setup)) as referee:

        def play(key="deal", once=False):
            job = Job(Slot(1, 0, 0), game, key, tuple(engine["name"] for engine in engines))
            if once:
                return referee.handle(job)
            while isinstance(reply := referee.handle(job), Void):
                pass
            assert isinstance(reply, Record), reply
            return reply

        yield play


def one_game(folder, *engines, **keys):
    with refereeing(folder, engines, **keys) as play:
        return play()
