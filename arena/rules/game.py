"""The contract that every game fulfils.

A `Game` is a rule set with its options and player count fixed; a `State` is one position of it.
Moves are integers inside and text only at the edge. A move's number and its text determine each
other for a given `Game`, whatever the position. How to play well is a `Strategy`'s job, and how a
position looks is a `Drawing`'s.
"""

import functools
import json
from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from arena.errors import IllegalMoveError, InputError, MalformedMoveError
from arena.rules.chance import Rng
from arena.rules.hints import SearchHints
from arena.rules.move_texts import Legal, MoveTexts
from arena.rules.options import Options
from arena.rules.outcome import Outcome, Payoffs, Scores, seat_points

View = dict[str, Any]

TIMEOUT: Final = -1  # the move that the referee plays when a game's own timer rings
NO_MOVE: Final = -2
NO_TIMER: Final = -1
_MAX_CACHED_TEXTS: Final = 200_000
_MAX_CACHED_MOVES: Final = 20_000


@mypyc_attr(allow_interpreted_subclasses=True)
class Game:
    def __init__(self, players: int, options: Options) -> None:
        self.id = ""  # set by the spec that builds the game
        self.players: i64 = players
        self.options = options
        self.sides: list[int] = list(range(players))  # each seat's side; all 0 without opponent
        self.seat_names: list[str] = []  # such as White and Black, if the seats have their own
        self.hidden = False  # True where there is chance, or anything that a seat may not know
        self.guessable = False  # True where its chance has so few seeds that a bot can try them all
        self.payoffs: Payoffs | None = None  # as the spec gives them
        # The spec attaches a `Strategy`, that strategy's hints, and its `Drawing` if it has one.
        self.strategy: Any = None
        self.hints = SearchHints()
        self.drawing: Any = None
        self.spec: Any = None
        timer = options.get("timer")
        self.timer = float(timer) if isinstance(timer, (int, float)) else 0.0
        self._texts: dict[int, str] = {TIMEOUT: "timeout"}
        self.moves_read: dict[str, int] = {}  # by their text, which a name never is

    def start(self, key: str) -> "State":
        """The first position. All chance comes from `key`, through `chance.shuffled`."""
        raise NotImplementedError

    def from_view(self, view: View, rng: Rng) -> "State":
        """An unfinished position that gives this view, with whatever is hidden drawn by `rng`."""
        raise NotImplementedError

    def can_rebuild(self) -> bool:
        """Whether `from_view` works, which all that searches or looks ahead depends on."""
        try:
            state = self.start("")
            self.from_view(state.view(state.to_move), Rng(0))
        except NotImplementedError:
            return False
        return True

    def require_rebuild(self, user: str) -> None:
        """Refuse `user`, which needs `from_view`, in a game that lacks it."""
        if not self.can_rebuild():
            raise InputError(
                f"{user} needs to rebuild a position from what one seat sees, "
                f"and {self.id} cannot do that: {self.why_no_rebuild()}"
            )

    def why_no_rebuild(self) -> str:
        return "its Game has no 'from_view' method"

    def has_secrets(self) -> bool:
        """Whether a position's diagram may hold what some seat does not know."""
        return self.hidden

    def describe(self, view: View) -> str:
        """A view in words, made without rebuilding a position, so that nothing in it is a guess."""
        return listed(view)

    def move_names(self, view: View) -> dict[str, str]:
        """The name of each legal move that has one, by its text. `State.parse` takes either."""
        return {}

    def points(self, outcome: Outcome) -> list[float]:
        """What a finished game is worth to each seat, from 0 to 1."""
        return seat_points(outcome, self.sides, self.payoffs)

    def restore(self, whole: View) -> "State":
        """The position that `State.whole` gave this for, finished or not, but for its outcome.

        A game with `secrets` must give its own.
        """
        return self.from_view(whole, Rng(0))

    def write_move(self, move: int) -> str:
        """The move as one lower-case word."""
        raise NotImplementedError

    def read_move(self, text: str) -> int:
        """The inverse of `write_move`. Raises `MalformedMoveError` for any other text."""
        raise NotImplementedError

    def constants(self) -> View:
        """What never changes and is not an option, such as `cells`."""
        return {}

    def rules(self) -> View:
        """The object that a bot is sent once per game."""
        return {**self.options, "sides": self.sides, **self.constants()}

    def __reduce__(self) -> Any:
        if self.spec is None:
            return type(self), (self.players, self.options)
        return _game_again, (self.spec, self.players, json.dumps(self.options))

    def side_count(self) -> int:
        return max(self.sides) + 1

    def move_texts(self) -> MoveTexts:
        """The writer of `legal` lines. A game with too many moves for its cache gives its own."""
        return MoveTexts(self.write_move)

    def text(self, move: int) -> str:
        """`write_move`, remembered."""
        text = self._texts.get(move)
        if text is None:
            text = self.write_move(move)
            if len(self._texts) < _MAX_CACHED_TEXTS:
                self._texts[move] = text
        return text

    def _read_answer(self, text: str) -> int:
        """`read_move` for what a player wrote. Most answers recur, and so are remembered."""
        move = self.moves_read.get(text)
        if move is not None:
            return move
        word = text.strip().lower()
        if word == "timeout":
            raise IllegalMoveError("'timeout' is played only when the game's own timer rings")
        if len(word) > 200 or not word.isascii():
            raise MalformedMoveError(f"{word!r:.40} is not a move")
        if len(self.moves_read) >= _MAX_CACHED_MOVES:
            self.moves_read.clear()
        move = self.moves_read[word] = self.read_move(word)
        return move


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.to_move: i64 = 0
        self.outcome: Outcome | None = None

    # What a game must give.

    def legal(self) -> list[int]:
        """A new list of the mover's moves, in a fixed order. Called only before the end."""
        raise NotImplementedError

    def apply(self, move: int) -> None:
        """Make a legal move, or `TIMEOUT`, unchecked. Sets `to_move`, and `outcome` at the end."""
        raise NotImplementedError

    def copy(self) -> "State":
        raise NotImplementedError

    def knowledge(self, seat: int) -> View:
        """All that `seat` may know, as new JSON values. `view` adds the three common keys."""
        raise NotImplementedError

    # What a game may give.

    def scores(self) -> Scores:
        """A new list of each seat's score so far. A score may be a fraction."""
        return [0] * self.game.players

    def allows(self, move: int) -> bool:
        """Whether a move that `read_move` gave is legal. A game may know without the list."""
        return move in self.legal()

    def why_illegal(self, move: int) -> str:
        """The reason that a well-formed move is not among the legal ones."""
        return "it is not among the legal moves"

    def move_name(self, move: int) -> str:
        """What people call a legal move here. It may hold spaces and capitals."""
        return self.game.text(move)

    def spellings(self, move: int) -> list[str]:
        """Every name by which a player may give a legal move here."""
        return [self.move_name(move)]

    def seen_as(self, move: int, seat: int) -> str | None:
        """What another `seat` learns of the move about to be made. None tells it nothing."""
        return self.game.text(move)

    def unveiled(self, move: int) -> list[tuple[int, str, str]]:
        """The seat, text and name of each hidden move that the one about to be made shows all."""
        return []

    def secrets(self) -> View:
        """All that the mover's view leaves out, such as the other hands and the pile's order."""
        return {}

    def timer_span(self) -> int:
        """Names the stretch of play that one run of the game's timer covers, or is `NO_TIMER`."""
        return NO_TIMER

    def timer_move(self, rng: Rng) -> int:
        """What the referee plays when the timer rings: `TIMEOUT`, or else a legal move."""
        return TIMEOUT

    def random_move(self, rng: Rng) -> int:
        """A legal move, each as likely as any other. A game may have a quicker way to one."""
        return rng.pick(self.legal())

    # A small game may override these two, and do without a `Drawing`, which describes them.

    def diagram(self, seat: int | None = None) -> str:
        if self.game.drawing is not None:
            return str(self.game.drawing.diagram(self, seat))
        return listed(self.knowledge(self.to_move if seat is None else seat))

    def draw(self, picture: Any, last: int) -> None:
        if self.game.drawing is not None:
            self.game.drawing.draw(self, picture, last)
        else:
            picture.lines(self.diagram())

    # What every game gets.

    def draw_hand(self, picture: Any, seat: int) -> None:
        if self.game.drawing is not None:
            self.game.drawing.draw_hand(self, picture, seat)

    def playout(self, rng: Rng) -> None:
        """Play on as the game's `Strategy` does in a simulation. Ask only `value` afterwards."""
        self.game.strategy.playout(self, rng)

    def value(self, side: int) -> float:
        """What the game's `Strategy` takes the position to be worth to `side`, from 0 to 1."""
        return float(self.game.strategy.value(self, side))

    def common_view(self, seat: int) -> View:
        return {"seat": seat, "to_move": self.to_move, "scores": self.scores()}

    def view(self, seat: int) -> View:
        """All that `seat` may know, and nothing else."""
        view = self.common_view(seat)
        view.update(self.knowledge(seat))
        return view

    def view_to_send(self, seat: int) -> View:
        """`view` for the narrator, which takes a part that is `bytes` as finished JSON."""
        return self.view(seat)

    def legal_to_send(self) -> Legal:
        """`legal` for the referee, which is quicker with a `vec`."""
        return self.legal()

    def whole(self) -> View:
        """The position with nothing hidden: the mover's view, the secrets and the outcome."""
        outcome = None if self.outcome is None else self.outcome.as_dict()
        return {**self.view(self.to_move), **self.secrets(), "outcome": outcome}

    def legal_moves(self) -> list[str]:
        game = self.game
        return [game.text(move) for move in self.legal()] if self.outcome is None else []

    def parse(self, text: str, legal: Legal) -> int:
        """The move with this text or name, in any letter case, provided that it is in `legal`."""
        try:
            move = self.game._read_answer(text)
        except MalformedMoveError:
            move = self.move_named(text)
            if move == NO_MOVE:
                raise
        if isinstance(legal, list):
            for allowed in legal:
                if allowed == move:
                    return move
        elif i64(move) in legal:
            return move
        raise IllegalMoveError(f"'{text.strip().lower()}' is illegal: {self.why_illegal(move)}")

    def move_named(self, name: str) -> int:
        """The one legal move of this name, or `NO_MOVE`. Blanks in a name do not count.

        Capitals count only where they must, as between chess's bxc3 and Bxc3.
        """
        typed = "".join(name.split())
        names = [
            ("".join(spelling.split()), move)
            for move in self.legal()
            for spelling in self.spellings(move)
            if spelling != self.game.text(move)
        ]
        moves = {move for known, move in names if known == typed}
        moves = moves or {move for known, move in names if known.lower() == typed.lower()}
        return moves.pop() if len(moves) == 1 else NO_MOVE

    def play(self, text: str) -> int:
        """Make the move, and return its number. A `ValueError` leaves the state as it was."""
        if self.outcome is not None:
            raise IllegalMoveError(f"{text!r:.40} is illegal: the game is over")
        if text.strip().lower() == "timeout" and self.timer_runs():
            move = TIMEOUT
        else:
            move = self.parse(text, self.legal())
        self.apply(move)
        return move

    def timer_runs(self) -> bool:
        return self.game.timer > 0 and self.timer_span() != NO_TIMER

    def __str__(self) -> str:
        return self.diagram()

    def _repr_svg_(self) -> str:
        from arena.rules.picture import state_svg  # most programs never draw

        return state_svg(self)

    def __copy__(self) -> "State":
        return self.copy()

    def __deepcopy__(self, memo: Any) -> "State":
        return self.copy()

    def __reduce__(self) -> Any:
        game, fields = self.game, None
        if game.hidden and not self.secrets():  # a plug-in game that cannot give its whole state
            fields = {name: value for name, value in vars(self).items() if name != "outcome"}
        return _state_again, (game, self.whole(), fields)


def listed(view: View) -> str:
    """A view as one line for each key, which is the diagram of a game that has no better one."""
    return "\n".join([f"{key}: {value}" for key, value in view.items()])


@functools.lru_cache(32)
def _game_again(spec: Any, players: int, options: str) -> Game:
    game: Game = spec.load(players, json.loads(options))
    return game


def _state_again(game: Game, whole: View, fields: dict[str, Any] | None) -> State:
    state = game.restore(whole) if fields is None else game.start("")
    for name, value in (fields or {}).items():
        setattr(state, name, value)
    if fields is not None:
        state.to_move = whole["to_move"]
    state.outcome = Outcome(**whole["outcome"]) if whole["outcome"] else None
    return state
