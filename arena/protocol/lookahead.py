"""Answers a bot's `try`, `look` and `playout`.

Invariants: the answers come from one seat's view and its bot's seed, and never from the true state;
memory is bounded; and the work on any question can be broken off and taken up again, without a
change to its answer.
"""

from time import monotonic
from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64

from arena.errors import InputError
from arena.protocol.narrator import Introduction
from arena.protocol.requests import MAX_LINE, one_line
from arena.rules.chance import Rng, rng_from
from arena.rules.game import Game, State, View
from arena.rules.outcome import Outcome

FORMS: Final = {
    "try": "try WORLD MOVE...",
    "look": "look WORLD MOVE...",
    "playout": "playout WORLD N MOVE...",
}
REFUSED_MOVE: Final = "refused move "  # the start of that answer; other refusals are about the form
_KEPT_WORLDS: Final = 256
_KEPT_PLIES: Final = 256
_KEPT_ORDERS: Final = 1000
_MOVES_PER_LOOK: Final = 32  # at the clock
_MAX_DIGITS: Final = 40


class _RefusalError(Exception):
    """The question is at fault. An error in the game's own code is never one of these."""


class _Line:
    """The last line of play that was asked about, with the positions along its end."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.states: list[State | None] = []  # after so many moves; the first is always kept

    def begin(self, root: State) -> None:
        self.words, self.states = [], [root]

    def follow(self, words: list[str], first: i64, until: float) -> State | None:
        """The position after the moves `words[first:]`, or None if `until` comes before it."""
        known, states = self.words, self.states
        length: i64 = len(words) - first
        shared: i64 = 0
        most: i64 = min(length, i64(len(known)))
        while shared < most and known[shared] == words[first + shared]:
            shared += 1
        if states[shared] is None:
            shared = 0
        while len(known) > shared:
            known.pop()
            states.pop()
        state = states[shared]
        assert state is not None
        for ply in range(shared, length):
            if ply - shared >= _MOVES_PER_LOOK and monotonic() > until:
                return None
            move = self.check(state, words[first + ply], ply)
            state = state.copy()
            state.apply(move)
            known.append(words[first + ply])
            states.append(state)
            if ply >= _KEPT_PLIES:
                states[ply + 1 - _KEPT_PLIES] = None
        return state

    def check(self, state: State, word: str, ply: i64) -> int:
        if state.outcome is not None:
            raise _RefusalError(f"move {ply + 1} of the line: the game is over before it")
        move = state.game.moves_read.get(word)
        if move is not None and state.allows(move):
            return move
        try:
            return state.parse(word, state.legal_to_send())
        except InputError as error:
            raise _RefusalError(f"move {ply + 1} of the line: {error}") from None


class _Playouts:
    """Random games from one position."""

    def __init__(self, start: State, count: int) -> None:
        self.start = start
        self.count = count
        self.played = 0
        self.alone = start.game.side_count() == 1
        # The points for each order of finish: working them out adds a fifth to a playout of Hex.
        self.by_order: dict[int, list[float]] = {}
        self.state = start.copy()
        self.sums: list[float] = [0.0] * start.game.players

    def play(self, rng: Rng, until: float) -> bool:
        """Returns whether they are all over."""
        state, steps = self.state, i64(0)
        while True:
            steps += 1
            if steps % _MOVES_PER_LOOK == 0 and monotonic() > until:
                self.state = state
                return False
            if state.outcome is None:
                state.apply(state.random_move(rng))
                continue
            self.add(state)
            if self.played == self.count:
                return True
            state = self.start.copy()

    def add(self, end: State) -> None:
        outcome = end.outcome
        assert outcome is not None
        for seat, gain in enumerate(self.gains(outcome)):
            self.sums[seat] += gain
        self.played += 1

    def gains(self, outcome: Outcome) -> list[float]:
        game = self.start.game
        if self.alone:
            return [float(score) for score in outcome.scores]
        if game.payoffs is not None:
            return game.points(outcome)
        order = 0
        for rank in outcome.ranks:
            order = order * len(outcome.ranks) + rank - 1
        points = self.by_order.get(order)
        if points is None:
            points = game.points(outcome)
            if len(self.by_order) < _KEPT_ORDERS:
                self.by_order[order] = points
        return points


class Lookahead:
    """For one seat in one game."""

    def __init__(self, game: Game, intro: Introduction, seat: int, seed: int) -> None:
        self.game = game
        self.intro = intro
        self.seat = seat
        self.seed = seed
        self.turn = 0  # of this seat alone, since the number of all moves may be a secret
        self.view: View = {}
        self.worlds: dict[int, State] = {}
        self.world = -1  # of `line`
        self.line = _Line()
        self.rng = Rng(0)
        self.playouts: _Playouts | None = None  # that were broken off

    def begin_turn(self, view: View) -> None:
        self.turn += 1
        self.view = view
        self.worlds.clear()
        self.world = -1
        self.rng = rng_from(self.seed, "playouts", self.turn)
        self.playouts = None

    def answer(self, words: list[str], out: BytesWriter, until: float) -> bool:
        """Write the answer to a question, whose first word is a key of `FORMS`.

        Returns False if the monotonic time `until` comes first. Then ask the same again.
        """
        kind = words[0]
        try:
            world = _whole(words, 1, 0)
            count = _whole(words, 2, 1) if kind == "playout" else 0
            self.enter(world if self.game.hidden else 0)
            state = self.line.follow(words, 3 if count else 2, until)
        except _RefusalError as refusal:
            out.write(f"refused {one_line(str(refusal))}\n".encode("utf-8", "replace"))
            return True
        if state is None:
            return False
        if kind == "try":
            self.write_position(state, out)
        elif kind == "look":
            out.write(b"seen ")
            seat = state.to_move if state.outcome is None else self.seat
            out.write(self.intro.encode(state.view_to_send(seat)))
        elif not self.write_points(state, count, out, until):
            return False
        out.write(b"\n")
        return True

    def enter(self, world: int) -> None:
        if world == self.world:
            return
        root = self.worlds.get(world)
        if root is None:
            root = self.game.from_view(self.view, rng_from(self.seed, "world", self.turn, world))
            if len(self.worlds) < _KEPT_WORLDS:
                self.worlds[world] = root
        self.world = world
        self.line.begin(root)

    def write_position(self, state: State, out: BytesWriter) -> None:
        outcome = state.outcome
        if outcome is None:
            out.write(b"position to_move")
            _write_number(out, int(state.to_move))
        else:
            out.write(b"position over ranks")
            for rank in outcome.ranks:
                _write_number(out, rank)
        out.write(b" scores")
        for score in state.scores() if outcome is None else outcome.scores:
            _write_number(out, score)
        if outcome is None:
            out.write(b" legal")
            self.intro.texts.write(out, state.legal_to_send())

    def write_points(self, state: State, count: int, out: BytesWriter, until: float) -> bool:
        playouts = self.playouts or _Playouts(state, count)
        if not playouts.play(self.rng, until):
            self.playouts = playouts
            return False
        self.playouts = None
        out.write(b"points")
        for total in playouts.sums:
            _write_number(out, round(total / count, 6))
        return True


def _whole(words: list[str], place: int, least: int) -> int:
    word = words[place] if place < len(words) else ""
    if word.isascii() and word.isdigit() and len(word) <= _MAX_DIGITS:
        number = int(word)
        if number >= least:
            return number
    form = FORMS[words[0]]
    if not word:
        raise _RefusalError(f"the form is '{form}', in a line of at most {MAX_LINE} bytes")
    raise _RefusalError(
        f"in '{form}', {form.split()[place]} is a whole number from {least}, of at most "
        f"{_MAX_DIGITS} digits, and not {word!r:.60}"
    )


def _write_number(out: BytesWriter, number: int | float) -> None:
    whole = int(number)
    out.write(b" ")
    out.write((str(whole) if whole == number else str(number)).encode())
