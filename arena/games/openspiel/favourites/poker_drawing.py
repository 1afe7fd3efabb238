"""Kuhn and Leduc poker, on the card table."""

from arena.games.openspiel.favourites.card_drawing import FACE_DOWN, CardTable, Place, Table
from arena.games.openspiel.favourites.drawing import parameter
from arena.games.openspiel.game import SpielState
from arena.rules.grid_drawing import counted, in_words

_RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]  # enough for ten players
_FOLD, _CALL, _RAISE = 0, 1, 2  # Leduc's actions


def _ranks(state: SpielState) -> list[str]:
    """From low to high. Both games have one rank more than they have players."""
    return _RANKS[-int(state.game.players) - 1 :]


class Betting:
    """The chips and moves of a hand so far, all of which are public."""

    def __init__(self, players: int) -> None:
        self.stakes = [1] * players
        self.deeds: list[list[str]] = [[] for _ in range(players)]
        self.staying = list(range(players))
        self.round = 1
        self.raises = 0  # in this round, with the first bet

    def owed(self, seat: int) -> int:
        return max(self.stakes) - self.stakes[seat]

    def next_round(self) -> None:
        self.round, self.raises = 2, 0
        self.deeds = [[f"{deed} (round 1)" for deed in deeds] for deeds in self.deeds]

    def make(self, seat: int, word: str, step: int) -> None:
        """Note a move by its plain word. `step` is the size of a bet."""
        paid = 0 if word == "Fold" else self.owed(seat)
        if word == "Fold":
            self.staying.remove(seat)
        elif word in ("Bet", "Raise"):
            paid, self.raises = paid + step, self.raises + 1
        self.stakes[seat] += paid
        self.deeds[seat].append(f"{word} {step if word == 'Raise' else paid}" if paid else word)


class _Poker(CardTable):
    def word(self, betting: Betting, seat: int, move: int) -> str:
        """What an action does here: Check, Bet, Call, Raise or Fold."""
        raise NotImplementedError

    def bet_size(self, betting: Betting) -> int:
        raise NotImplementedError

    def shared(self, state: SpielState) -> list[str]:
        return []

    def betting(self, state: SpielState) -> Betting:
        betting = Betting(state.game.players)
        for made in state.inner.full_history()[state.game.players :]:
            if made.player < 0:  # the shared card was dealt
                betting.next_round()
            else:
                word = self.word(betting, made.player, made.action)
                betting.make(made.player, word, self.bet_size(betting))
        return betting

    def move_names(self, state: SpielState, move: int) -> list[str]:
        return [self.word(self.betting(state), state.to_move, move)]

    def table(self, state: SpielState) -> Table:
        betting, over = self.betting(state), state.outcome is not None
        # Only a showdown turns cards over, and never those of a seat that has folded.
        shown = betting.staying if over and betting.staying[1:] else []
        places = [
            Place(
                self.hand(state, seat) if seat in shown else [FACE_DOWN],
                f"{counted(stake, 'chip')} in",
                betting.deeds[seat],
            )
            for seat, stake in enumerate(betting.stakes)
        ]
        if over:
            note = "Showdown" if shown else "No showdown"
        elif owed := betting.owed(state.to_move):
            note = f"{owed} to call"
        else:
            note = f"A bet is {counted(self.bet_size(betting), 'chip')}"
        return Table(f"Pot: {sum(betting.stakes)} chips", self.shared(state), note, places)

    def _holding(self, state: SpielState, seat: int) -> str:
        rank, *shared = [card.rstrip("♠♥") for card in self.hand(state, seat) + self.shared(state)]
        return f"a pair of {rank}s" if rank in shared else rank

    def ending(self, state: SpielState, names: list[str]) -> str:
        betting, gains = self.betting(state), state.inner.returns()
        takers = [seat for seat in betting.staying if gains[seat] > -betting.stakes[seat]]
        who, best = in_words([names[seat] for seat in takers]), self._holding(state, takers[0])
        if takers[1:]:
            return f"{who} split the pot of {sum(betting.stakes)} chips, each with {best}."
        won = f"{who} won {counted(round(gains[takers[0]]), 'chip')}"
        beaten = [self._holding(state, seat) for seat in betting.staying if seat not in takers]
        if beaten:
            return f"{won} at the showdown, with {best} against {in_words(beaten)}."
        folded = [name for seat, name in enumerate(names) if seat not in takers]
        return f"{won}, after {in_words(folded)} folded."


class Kuhn(_Poker):
    page = "kuhn_poker"

    def hand(self, state: SpielState, seat: int) -> list[str]:
        return [_ranks(state)[state.inner.history()[seat]]]

    def word(self, betting: Betting, seat: int, move: int) -> str:
        return ("Fold", "Call")[move] if betting.owed(seat) else ("Check", "Bet")[move]

    def bet_size(self, betting: Betting) -> int:
        return 1

    def goal(self, state: SpielState) -> str:
        return (
            "Win chips: the highest card that has not folded takes the pot. The deck is "
            f"{in_words(_ranks(state))}, from low to high."
        )


class Leduc(_Poker):
    page = "leduc_poker"

    def _card(self, state: SpielState, card: int) -> str:
        if card < 0:
            return FACE_DOWN
        if parameter(state, "suit_isomorphism"):
            return _ranks(state)[card]
        return _ranks(state)[card // 2] + "♠♥"[card % 2]

    def hand(self, state: SpielState, seat: int) -> list[str]:
        return [self._card(state, state.inner.private_card(seat))]

    def shared(self, state: SpielState) -> list[str]:
        return [self._card(state, state.inner.public_card())]

    def word(self, betting: Betting, seat: int, move: int) -> str:
        """Under `action_mapping`, a fold or a raise that is not allowed counts as a call."""
        owed = betting.owed(seat)
        if move == _FOLD and owed:
            return "Fold"
        if move == _RAISE and betting.raises < 2:
            return "Raise" if owed else "Bet"
        return "Call" if owed else "Check"

    def move_names(self, state: SpielState, move: int) -> list[str]:
        (word,) = super().move_names(state, move)
        if move != _CALL and word in ("Call", "Check"):
            return [f"{'Fold' if move == _FOLD else 'Raise'} (counts as {word})"]
        return [word]

    def bet_size(self, betting: Betting) -> int:
        return 2 * betting.round

    def goal(self, state: SpielState) -> str:
        return (
            "Win chips: a pair with the shared card takes the pot, or else the highest card. The "
            f"deck has two each of {in_words(_ranks(state))}, from low to high."
        )

    def terms(self, state: SpielState) -> str:
        return f"{self.goal(state)} Seat {parameter(state, 'starting_player')} acts first."
