"""Games outside a run."""

import pytest
from harness import puppet

from arena.errors import ArenaError
from arena.processes.faults import VoidError
from arena.processes.spec import EngineSpec
from arena.protocol.time_control import parse_time_control
from arena.referee.jobs import Job, LabelSpec, Setup, Slot, StartCheck, Void
from arena.referee.loop import Observer
from arena.referee.player import Player
from arena.referee.single import StartError, checked_referee, play_with, settle


def setup_with(command):
    spec = LabelSpec("hex", "bridge", 2, {"size": 4}, parse_time_control("nodes=1"))
    return Setup({"bot": EngineSpec("bot", tuple(command))}, {"hex": spec})


class Person(Player):
    asked = 0

    def prompt(self, state, legal, clock, timer):
        self.asked += 1
        self.move = state.legal_moves()[0]
        if self.asked == 3:
            raise VoidError("the machine was suspended")

    def answer(self, limit):
        return self.move


def test_a_void_costs_a_person_no_moves_and_none_is_told_twice():
    told, person = [], Person()

    class Witness(Observer):
        def moving(self, state, move):
            told.append(state.game.text(move))

    job = Job(Slot(0, 0, 0), "hex", "key", ("you", "bot"))
    with checked_referee(setup_with(puppet("", "pick=last")["command"])) as referee:
        record = play_with(referee, job, {0: person}, Witness())
    assert told == record.moves.texts.split()
    assert record.moves.sources.startswith("ooooe")


def test_an_engine_that_does_not_start_is_named():
    with (
        pytest.raises(StartError, match="bot failed the start-up check"),
        checked_referee(setup_with(["false"])),
    ):
        pass


def test_a_task_that_is_always_void_is_given_up():
    with pytest.raises(ArenaError, match="void 10 times: asleep"):
        settle(lambda task: Void(task, "asleep"), StartCheck("bot"))
