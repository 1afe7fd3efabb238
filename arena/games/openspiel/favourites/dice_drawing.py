"""Liar's dice, on the card table."""

from arena.games.openspiel.favourites.card_drawing import FACE_DOWN, CardTable, Place, Table
from arena.games.openspiel.favourites.drawing import parameter, winner
from arena.games.openspiel.game import SpielState
from arena.rules.drawing import Mode

_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def _in_words(count: int, face: int) -> str:
    """Such as "two 5s"."""
    number = _NUMBERS[count] if count < len(_NUMBERS) else f"{count} x"
    return f"{number} {face}{'' if count == 1 else 's'}"


def _bid(state: SpielState, move: int) -> tuple[int, int] | None:
    """The count and the face of a bid. The call of "Liar" is no bid."""
    count, dash, face = state.inner.action_to_string(0, move).partition("-")
    return (int(count), int(face)) if dash else None


class LiarsDice(CardTable):
    page = "liars_dice"
    dice = True

    def hand(self, state: SpielState, seat: int) -> list[str]:
        each = parameter(state, "numdice")
        return [str(roll + 1) for roll in sorted(state.inner.history()[seat * each :][:each])]

    def _moves(self, state: SpielState) -> list[int]:
        return [made.action for made in state.inner.full_history() if made.player >= 0]

    def _last_bid(self, state: SpielState) -> tuple[int, int]:
        return [bid for move in self._moves(state) if (bid := _bid(state, move))][-1]

    def _found(self, state: SpielState) -> str:
        """How many dice count for the last bid, in words."""
        face, wild = self._last_bid(state)[1], parameter(state, "dice_sides")
        dice = [int(die) for seat in (0, 1) for die in self.hand(state, seat)]
        found = _in_words(sum(die in (face, wild) for die in dice), face)
        return f"{found}, counting wild {wild}s" if face != wild and wild in dice else found

    def move_names(self, state: SpielState, move: int) -> list[str]:
        return [_in_words(*bid)] if (bid := _bid(state, move)) else []

    def table(self, state: SpielState) -> Table:
        over, each = state.outcome is not None, parameter(state, "numdice")
        deeds = [(self.move_names(state, move) or ["Liar!"])[0] for move in self._moves(state)]
        places = [
            Place(self.hand(state, seat) if over else [FACE_DOWN] * each, "", deeds[seat::2])
            for seat in (0, 1)
        ]
        headline = f"Bid: {_in_words(*self._last_bid(state))}" if deeds else "No bid yet"
        wild = f"{parameter(state, 'dice_sides')}s are wild"
        return Table(headline, [], f"Found: {self._found(state)}" if over else wild, places)

    def goal(self, state: SpielState) -> str:
        first = "count" if parameter(state, "bidding_rule") == "reset-face" else "face"
        return (
            f"Bid how many of all {2 * parameter(state, 'numdice')} dice show a face, or call the "
            f"last bid a lie. {parameter(state, 'dice_sides')}s are wild, and bids rank by "
            f"their {first} first."
        )

    def ending(self, state: SpielState, names: list[str]) -> str:
        caller, seat = (len(self._moves(state)) - 1) % 2, winner(state) or 0
        return (
            f"{names[seat]} won: the bid of {_in_words(*self._last_bid(state))} was "
            f"{'a lie' if seat == caller else 'true'}. The dice show {self._found(state)}."
        )

    def modes(self) -> list[Mode]:
        return [
            Mode(f"{each} {'die' if each == 1 else 'dice'} each", 2, {"numdice": each})
            for each in (1, 2, 3, 5)
        ]
