"""An OpenSpiel game as one of ours.

A state never rests on a chance node: it draws the outcome from the deal's key. With imperfect
information, a seat gets OpenSpiel's strings for that seat and its own legal moves, and no more.
"""

from collections import Counter
from hashlib import shake_256
from typing import Any, Final

from arena.errors import MalformedMoveError
from arena.games.openspiel.loading import Loaded
from arena.rules.chance import Rng, derive
from arena.rules.game import Game, State, View
from arena.rules.options import Options
from arena.rules.outcome import Outcome, Payoffs, Scores, rank_by

_CHANCE: Final = -1  # OpenSpiel's kChancePlayerId
_SEED_BOUND: Final = 2**31 - 1
_NO_NAMES: Final = ("", "resign", "timeout")  # the referee would not take these for a move


class SpielGame(Game):
    def __init__(self, players: int, options: Options, loaded: Loaded) -> None:
        super().__init__(players, options)
        self.loaded = loaded
        self.hidden = loaded.chance or not loaded.perfect
        if loaded.cooperative:
            self.sides = [0] * players
        # The last history that was replayed, with its state. The next one mostly goes on from it.
        self.replayed: tuple[list[int], Any] = ([], None)

    def utility_range(self) -> Payoffs | None:
        """None where two seats can only win, draw or lose."""
        game = self.loaded.game
        low, high = _plain(game.min_utility()), _plain(game.max_utility())
        duel = self.players == 2 and self.loaded.zero_sum and low == -1 and high == 1
        return None if duel else (low, high)

    def first_state(self, key: str) -> Any:
        seed = int(derive(key, "seed"), 16) % _SEED_BOUND if self.loaded.seeds else 0
        return self.loaded.first_state(seed)

    def start(self, key: str) -> "SpielState":
        state = SpielState(self, self.first_state(key), key, 0, False)
        state.settle()
        return state

    def can_rebuild(self) -> bool:
        return self.loaded.perfect and not self.loaded.seeds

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
        state.settle()
        return state

    def write_move(self, move: int) -> str:
        return str(move)

    def read_move(self, text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 10):
            raise MalformedMoveError(f"{text!r:.40} is not the number or name of one legal move")
        return int(text)

    def constants(self) -> View:
        return {"parameters": self.loaded.shown}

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

    def legal(self) -> list[int]:
        return self.moves.copy()

    def allows(self, move: int) -> bool:
        return move in self.moves

    def random_move(self, rng: Rng) -> int:
        return rng.pick(self.moves)

    def apply(self, move: int) -> None:
        try:
            self.inner.apply_action(move)
            self.settle()
        except Exception:
            if not self.imagined:
                raise
            # A bot must not crash for a fault of OpenSpiel's in a line that it only thinks about.
            payoffs, players = self.game.payoffs, self.game.players
            even = 0 if payoffs is None else _plain((payoffs[0] + payoffs[1]) / 2)
            self.outcome = Outcome([1] * players, [even] * players, "error")

    def settle(self) -> None:
        """Go on through the chance nodes, to a seat's turn or to the end."""
        inner = self.inner
        seat: int = inner.current_player()
        while seat == _CHANCE:
            inner.apply_action(self.draw_outcome(inner.chance_outcomes()))
            seat = inner.current_player()
        self.moves = inner.legal_actions() if seat >= 0 else []
        if self.moves:
            self.to_move = seat
        elif inner.is_terminal():
            scores, sides = self.returns(), self.game.sides
            self.outcome = Outcome(rank_by(scores[: max(sides) + 1], sides), scores, "end")
        else:
            raise RuntimeError("OpenSpiel has no legal move, although the game is not over")

    def draw_outcome(self, outcomes: list[tuple[int, float]]) -> int:
        """The n-th draw of a deal uses one number whatever was played, so rotations share luck."""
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
        return twin

    def returns(self) -> Scores:
        return [_plain(value) for value in self.inner.returns()]

    def scores(self) -> Scores:
        if self.outcome is not None:
            return self.outcome.scores.copy()
        # The returns so far could give a secret away.
        return self.returns() if self.spiel.loaded.perfect else [0] * self.game.players

    def strings(self, seat: int) -> View:
        loaded, view = self.spiel.loaded, {}
        if loaded.has_observation:
            view["observation"] = self.inner.observation_string(seat)
        if loaded.has_information:
            view["information"] = self.inner.information_state_string(seat)
        if loaded.perfect:
            view["history"] = self.inner.history()
        return view

    def knowledge(self, seat: int) -> View:
        view, game = self.strings(seat), self.game
        moves = self.moves if seat == self.to_move and self.outcome is None else []
        name = self.inner.action_to_string
        view["names"] = {game.text(move): name(seat, move) for move in moves}
        return view

    def secrets(self) -> View:
        actions = self.inner.history()
        return {"key": self.key, "actions": actions, "draws": self.draws, "imagined": self.imagined}

    def seen_as(self, move: int, seat: int) -> str | None:
        return self.game.text(move) if self.spiel.loaded.perfect else None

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
