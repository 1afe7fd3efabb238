"""A person's game against bots: their moves, and what they take back."""

import contextlib
import queue
import secrets
import threading

from arena.bots.expert import Expert
from arena.errors import ArenaError, InputError
from arena.referee.clock import Clock
from arena.referee.jobs import Forfeit, Job, Setup, Slot
from arena.referee.loop import Observer
from arena.referee.player import Player
from arena.referee.referee import Referee
from arena.referee.single import checked_referee, play_with
from arena.report.game_text import ending_sentence
from arena.results.printable import printable
from arena.rules.chance import Rng
from arena.rules.effort import Effort
from arena.rules.game import Game, State
from arena.rules.move_texts import Legal
from arena.rules.outcome import Outcome
from arena.web.choices import Choices
from arena.web.play_documents import Sequel, Sitting
from arena.web.seat_view import SeatView

HINT_S = 0.5
IDLE_S = 3600  # then the bots are let go
YOU = "You"


class _Leave(ArenaError):
    """The person has resigned, has taken moves back, or has gone."""


class _Person(Player):
    def __init__(self, game: "PersonsGame") -> None:
        super().__init__()
        self.game = game

    def prompt(self, state: State, legal: Legal, clock: Clock, timer: float) -> None:
        self.game.await_person()

    def answer(self, limit: float) -> str:
        try:
            if (text := self.game.answers.get(timeout=IDLE_S)) is not None:
                return text
        except queue.Empty:
            self.game.break_off("The game was left idle. Undo goes on from here.")
        raise _Leave


class PersonsGame(Observer):
    """It is played in a thread of its own, by the same loop as any game."""

    def __init__(
        self, game: Game, setup: Setup, names: tuple[str, ...], seat: int, sequels: list[Sequel]
    ) -> None:
        self.game, self.setup, self.can_rebuild = game, setup, game.can_rebuild()
        self.names, self.seat, self.key = names, seat, secrets.token_hex(16)
        self.changed, self.undoing = threading.Condition(), threading.Lock()
        self.decisions: list[int] = []  # how many moves had been made, each time the person acted
        self.document = Sitting(
            version=1,
            position=SeatView(game.start(self.key), names, seat).position(None),
            choices=None,
            may_undo=False,
            ending="",
            sequels=sequels,
        )
        self.referee: Referee | None = None
        self._start([])

    def _start(self, kept: list[str]) -> None:
        self.view = SeatView(self.game.start(self.key), self.names, self.seat)
        self.kept, self.leaving = kept, False
        self.moves: list[str] = []
        self.answers: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self.choices: Choices | None = None  # while the person is to move
        self.thread = threading.Thread(target=self._play, daemon=True)
        self.thread.start()

    def _announce(self, document: Sitting) -> None:
        with self.changed:
            version = self.document["version"] + 1
            self.document = {**document, "version": version, "may_undo": bool(self.decisions)}
            self.changed.notify_all()

    def break_off(self, why: str) -> None:
        """End the game where it stands. If it was the person's turn, Undo comes back to it."""
        with self.changed:
            if self.leaving:
                return
            if self.choices:
                self.decisions.append(len(self.moves))
            self.stop()
            ending = printable(" ".join(why.split()))
            self._announce({**self.document, "choices": None, "ending": ending})

    # In the game's own thread.

    def _play(self) -> None:
        job = Job(Slot(0, 0, 0), self.game.id, self.key, self.names, " ".join(self.kept))
        try:
            with contextlib.suppress(_Leave), checked_referee(self.setup) as self.referee:
                record = play_with(self.referee, job, {self.seat: _Person(self)}, self)
                view, outcome = self.view, Outcome(record.ranks, record.scores, record.reason)
                ending = ending_sentence(view.state, outcome, view.forfeits, view.names)
                self._publish(ending=ending)
        except (ArenaError, OSError) as error:
            self.break_off(str(error))
        except Exception as error:  # a plug-in's, say: the page must not wait for ever
            self.break_off(f"The game cannot go on: {error!r}")
            raise

    def moving(self, state: State, move: int) -> None:
        if self.leaving:
            raise _Leave
        self.moves.append(self.game.text(move))
        if self.view.note_move(move) and len(self.moves) > len(self.kept):
            self._publish()

    def forfeited(self, forfeit: Forfeit) -> None:
        self.view.forfeits.append(forfeit)

    def await_person(self) -> None:
        for engine in self.referee.engines.busy if self.referee else []:
            engine.process.pause()
        self._publish(Choices(self.view.state, self.can_rebuild))

    def _publish(self, choices: Choices | None = None, ending: str = "") -> None:
        position, offered = self.view.position(choices), choices.document if choices else None
        with self.changed:
            if self.leaving:
                raise _Leave
            self.choices, ending = choices, printable(ending)
            self._announce(
                {**self.document, "position": position, "choices": offered, "ending": ending}
            )

    # In the server's threads. A `version` is that of the position which the person sees.

    def after(self, version: int, seconds: float) -> Sitting:
        """The position, as soon as it is newer than this version."""
        with self.changed:
            self.changed.wait_for(lambda: self.document["version"] > version, seconds)
            return self.document

    def choices_at(self, version: int) -> Choices:
        with self.changed:
            if self.choices is None:
                raise InputError("it is not your turn")
            if version != self.document["version"]:
                raise InputError("the game has moved on since the page showed that position")
            return self.choices

    def move(self, version: int, text: str) -> None:
        """Raises `InputError` with the reason, if it is illegal."""
        with self.changed:
            word = self.choices_at(version).parse(text)
            self.choices = None
            self.decisions.append(len(self.moves))
            self.answers.put(word)

    def resign(self) -> None:
        with self.changed:
            if self.document["ending"]:
                raise InputError("the game is over")
            self.break_off("You resigned.")

    def hint(self, version: int) -> str:
        view = self.choices_at(version).view
        self.game.require_rebuild("a hint")
        effort, rng = Effort(0, HINT_S, lambda: False), Rng(len(self.moves))
        return self.game.text(Expert(self.game).advise(view, effort, rng).line[0])

    def stop(self) -> None:
        with self.changed:
            self.leaving, self.choices = True, None
            self.answers.put(None)
        # Otherwise a bot that is thinking would hold the game's thread until it had moved.
        for engine in list(self.referee.engines.busy) if self.referee else []:
            engine.process.program.kill()

    def undo(self) -> None:
        """Go back to the person's last decision."""
        with self.undoing:
            with self.changed:
                if not self.decisions:
                    raise InputError("there is no move of yours to take back")
                kept = max(self.moves, self.kept, key=len)[: self.decisions.pop()]
                self.stop()
            while self.thread.is_alive():
                self.thread.join(0.1)
                self.stop()  # again, for a bot that was only starting
            self._start(kept)
