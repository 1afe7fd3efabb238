"""An OpenSpiel game as one of ours.

A state never rests on a chance node: it draws the outcome from the deal's key. With imperfect
information, a seat gets OpenSpiel's strings for that seat, its own legal moves and the moves that
the table of facts calls public, and no more. An error inside OpenSpiel is a `DealError`.
"""

from collections import Counter
from hashlib import shake_256
from typing import Any, Final

from arena.errors import DealError, MalformedMoveError
from arena.games.openspiel.chess_names import ChessNames
from arena.games.openspiel.loading import Loaded
from arena.rules.chance import Rng, derive
from arena.rules.game import Game, State, View
from arena.rules.options import Options
from arena.rules.outcome import Outcome, Payoffs, Scores, rank_by

_CHANCE: Final = -1  # OpenSpiel's kChancePlayerId
_SEED_BOUND: Final = 2**31 - 1
_MOST_ACTIONS: Final = 1_000_000  # OpenSpiel keeps them all, and some parameters allow no end
_ROUNDING: Final = 1e-6  # of the range of returns
_NO_NAMES: Final = ("", "resign", "timeout")  # the referee would not take these for a move


class SpielGame(Game):
    def __init__(self, players: int, options: Options, loaded: Loaded) -> None:
        super().__init__(players, options)
        self.loaded = loaded
        self.hidden = loaded.chance or not loaded.perfect
        self.guessable = loaded.samples
        self.seat_names = list(loaded.facts.seats)
        self.strict = False  # whether its bounds are enforced; a stored game stays as it was
        self.fixed_names: list[dict[int, str]] = [{} for _ in range(players)]
        self.chess_names = ChessNames() if loaded.name == "chess" else None
        if loaded.cooperative:
            self.sides = [0] * players
        # The last history that was replayed, with its state. The next one mostly goes on from it.
        self.replayed: tuple[list[int], Any] = ([], None)

    def utility_range(self) -> Payoffs | None:
        """None where two seats can only win, draw or lose."""
        low, high = _plain(self.loaded.low), _plain(self.loaded.high)
        duel = self.players == 2 and self.loaded.zero_sum and low == -1 and high == 1
        return None if duel else (low, high)

    def first_state(self, key: str) -> Any:
        seed = int(derive(key, "seed"), 16) % _SEED_BOUND if self.loaded.seeds else 0
        return self.loaded.first_state(seed)

    def start(self, key: str) -> "SpielState":
        try:
            state = SpielState(self, self.first_state(key), key, 0, False)
            state.settle()
        except Exception as error:
            raise self.failure(error) from error
        return state

    def failure(self, error: Exception) -> DealError:
        """Each kind of C++ exception arrives as another of Python's."""
        return DealError(f"{self.id} failed inside OpenSpiel: {' '.join(str(error).split())[:300]}")

    def can_rebuild(self) -> bool:
        return self.loaded.perfect and not self.loaded.seeds

    def has_secrets(self) -> bool:
        return not self.loaded.perfect

    def why_no_rebuild(self) -> str:
        if self.loaded.perfect:
            return "it draws its own random numbers, which no seat may know"
        return "its seats have secrets, or move at the same time"

    def from_view(self, view: View, rng: Rng) -> "SpielState":
        if not self.can_rebuild():
            raise NotImplementedError(self.why_no_rebuild())
        history: list[int] = list(view["history"])
        known, last = self.replayed
        if last is None or history[: len(known)] != known:
            known, last = [], self.first_state("")
        inner = _after(last.clone(), history[len(known) :])
        self.replayed = (history, inner)
        state = SpielState(self, inner.clone(), rng.key(), 0, True)
        state.settle()
        return state

    def restore(self, whole: View) -> "SpielState":
        key = whole["key"]
        inner = _after(self.first_state(key), whole["actions"])
        state = SpielState(self, inner, key, whole["draws"], whole["imagined"])
        state.to_move = whole["to_move"]
        state.sealed = [(seat, move) for seat, move in whole.get("sealed", [])]
        state.settle()
        return state

    def write_move(self, move: int) -> str:
        return str(move)

    def read_move(self, text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise MalformedMoveError(f"{text!r:.40} is not the number or name of one legal move")
        return int(text)

    def constants(self) -> View:
        seats = {"seats": self.seat_names} if self.seat_names else {}
        return {"parameters": self.loaded.shown, **seats}

    def describe(self, view: View) -> str:
        return _told(view)

    def move_names(self, view: View) -> dict[str, str]:
        """A name is left out if it would be read as a number, or if two moves share it."""
        given: dict[str, str] = view.get("names", {})
        words = {text: "".join(name.split()) for text, name in given.items()}
        uses = Counter(words.values())
        return {
            text: " ".join(given[text].split())
            for text, word in words.items()
            if uses[word] == 1 and not word.isdigit() and word.lower() not in _NO_NAMES
        }


class SpielState(State):
    def __init__(self, game: SpielGame, inner: Any, key: str, draws: int, imagined: bool) -> None:
        super().__init__(game)
        self.spiel = game
        self.inner = inner
        self.key = key
        self.draws = draws  # the chance outcomes so far
        self.imagined = imagined  # it was rebuilt from a view, to think ahead on
        self.moves: list[int] = []  # the legal ones; copies share the list
        self.sealed: list[tuple[int, int]] = []  # the seats and moves of an unfinished round
        self.length = 0  # the actions since it was made, with those of chance
        self.sent = b""  # the history as JSON without brackets, once a view has needed it

    def legal(self) -> list[int]:
        return self.moves.copy()

    def allows(self, move: int) -> bool:
        return move in self.moves

    def random_move(self, rng: Rng) -> int:
        return rng.pick(self.moves)

    def apply(self, move: int) -> None:
        if self.spiel.loaded.simultaneous:
            self.sealed = [] if self.ends_round() else [*self.sealed, (self.to_move, move)]
        try:
            self.act(move)
            self.settle()
        except Exception as error:
            if not self.imagined:
                raise self.spiel.failure(error) from error
            # A bot must not crash for a fault of OpenSpiel's in a line that it only thinks about.
            payoffs, players = self.game.payoffs, self.game.players
            even = 0 if payoffs is None else _plain((payoffs[0] + payoffs[1]) / 2)
            self.outcome = Outcome([1] * players, [even] * players, "error")

    def act(self, action: int) -> None:
        self.inner.apply_action(action)
        if self.sent:
            self.sent += f",{action}".encode()

    def settle(self) -> None:
        """Go on through the chance nodes, to a seat's turn or to the end."""
        inner = self.inner
        while True:
            self.length += 1
            if self.length > _MOST_ACTIONS and self.spiel.strict:
                raise RuntimeError(f"the game has not ended after {_MOST_ACTIONS:,} actions")
            seat: int = inner.current_player()
            if seat != _CHANCE:
                break
            self.act(self.draw_outcome(inner.chance_outcomes()))
        self.moves = inner.legal_actions() if seat >= 0 else []
        if self.moves:
            self.to_move = seat
        elif inner.is_terminal():
            self.finish()
        else:
            raise RuntimeError("it has no legal move, although the game is not over")

    def finish(self) -> None:
        scores, sides, loaded = self.returns(), self.game.sides, self.spiel.loaded
        slack = _ROUNDING * (loaded.high - loaded.low)
        within = loaded.low - slack <= min(scores) and max(scores) <= loaded.high + slack
        if self.spiel.strict and not (within or self.imagined):  # the points would be false
            raise RuntimeError(
                f"the returns {scores} are outside its bounds, {loaded.low:g} to {loaded.high:g}"
            )
        self.outcome = Outcome(rank_by(scores[: max(sides) + 1], sides), scores, "end")

    def draw_outcome(self, outcomes: list[tuple[int, float]]) -> int:
        """The n-th draw of a deal uses one number whatever was played, so rotations share luck."""
        if not outcomes:
            raise RuntimeError("a draw of chance has no outcome")
        self.draws += 1
        bits = shake_256(f"{self.draws} {self.key}".encode("utf-8", "surrogatepass")).digest(6)
        left = int.from_bytes(bits, "big") / 2**48
        chosen = outcomes[0][0]
        for action, chance in outcomes:
            if chance > 0.0:
                chosen, left = action, left - chance
                if left < 0.0:
                    break
        return chosen

    def copy(self) -> "SpielState":
        game = self.spiel
        if game.loaded.samples:  # a clone would draw from the original's generator
            inner = _after(game.first_state(self.key), self.inner.history())
        else:
            inner = self.inner.clone()
        twin = SpielState(game, inner, self.key, self.draws, self.imagined)
        twin.moves, twin.to_move, twin.outcome = self.moves, self.to_move, self.outcome
        twin.sealed, twin.length = self.sealed, self.length
        return twin

    def returns(self) -> Scores:
        return [_plain(value) for value in self.inner.returns()]

    def scores(self) -> Scores:
        if self.outcome is not None:
            return self.outcome.scores.copy()
        # The returns so far could give a secret away.
        return self.returns() if self.spiel.loaded.perfect else [0] * self.game.players

    def strings(self, seat: int, to_send: bool = False) -> View:
        loaded, view = self.spiel.loaded, {}
        if loaded.has_observation:
            view["observation"] = self.inner.observation_string(seat)
        if loaded.has_information:
            known, censor = self.inner.information_state_string(seat), loaded.facts.censor
            view["information"] = known if censor is None else censor(known, loaded.core_parameters)
        if loaded.perfect:
            view["history"] = self.history_as_json() if to_send else self.inner.history()
        return view

    def history_as_json(self) -> bytes:
        if not self.sent:
            self.sent = ",".join([str(action) for action in self.inner.history()]).encode()
        return b"[" + self.sent + b"]"

    def knowledge(self, seat: int) -> View:
        return self.add_knowledge({}, seat, False)

    def view_to_send(self, seat: int) -> View:
        return self.add_knowledge(self.common_view(seat), seat, True)

    def add_knowledge(self, view: View, seat: int, to_send: bool) -> View:
        try:
            view.update(self.strings(seat, to_send))
            view["names"] = self.names(view) if seat == self.to_move and not self.outcome else {}
        except Exception as error:
            raise self.spiel.failure(error) from error
        return view

    def names(self, view: View) -> dict[str, str]:
        """OpenSpiel's name for each legal move. Asking it for each is most of a view's cost."""
        game, seat = self.spiel, self.to_move
        if game.chess_names is not None:
            names = game.chess_names.of(self.inner, view["observation"], seat, self.moves)
            return {game.text(move): names[place] for place, move in enumerate(self.moves)}
        known = game.fixed_names[seat] if game.loaded.facts.fixed_names else {}
        for move in self.moves:
            if move not in known:
                known[move] = self.inner.action_to_string(seat, move)
        return {game.text(move): known[move] for move in self.moves}

    def secrets(self) -> View:
        actions = self.inner.history()
        whole = {
            "key": self.key,
            "actions": actions,
            "draws": self.draws,
            "imagined": self.imagined,
        }
        return whole | ({"sealed": [list(pair) for pair in self.sealed]} if self.sealed else {})

    def ends_round(self) -> bool:
        """Whether the mover is the last to choose, in a game of simultaneous moves."""
        return self.to_move == self.game.players - 1

    def is_public(self, move: int) -> bool:
        """Whether all see the move about to be made, as soon as it is made."""
        loaded = self.spiel.loaded
        if loaded.secret:
            public = loaded.facts.public
            return public is not None and public(self.inner, move)
        return not loaded.simultaneous or self.ends_round()

    def seen_as(self, move: int, seat: int) -> str | None:
        return self.game.text(move) if self.is_public(move) else None

    def unveiled(self, move: int) -> list[tuple[int, str, str]]:
        sealed = self.sealed if self.sealed and self.is_public(move) else []
        name = self.inner.action_to_string
        return [(seat, self.game.text(made), name(seat, made)) for seat, made in sealed]

    def move_name(self, move: int) -> str:
        return " ".join(self.spellings(move)[0].split()) or str(move)

    def spellings(self, move: int) -> list[str]:
        favourite = self.game.drawing
        plain: list[str] = [] if favourite is None else favourite.move_names(self, move)
        return [*plain, self.inner.action_to_string(self.to_move, move)]

    def diagram(self, seat: int | None = None) -> str:
        if self.game.drawing is not None:
            return str(self.game.drawing.diagram(self, seat))
        return str(self.inner).rstrip() if seat is None else _told(self.strings(seat))


def _plain(value: float) -> Any:
    whole = int(value)
    if whole == value:
        return whole
    return value


def _after(inner: Any, actions: list[int]) -> Any:
    for action in actions:
        inner.apply_action(action)
    return inner


def _told(view: View) -> str:
    """A view's two strings. With perfect information, the second only repeats the moves."""
    seen, known = view.get("observation", "").rstrip(), view.get("information", "").rstrip()
    parts = [f"What you see now:\n{seen}"] if seen else []
    if known and known != seen and not (seen and "history" in view):
        parts.append(f"What you know so far:\n{known}")
    return "\n\n".join(parts)
