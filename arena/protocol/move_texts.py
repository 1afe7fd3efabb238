"""Lists of moves as bytes. The `legal` line would otherwise be a referee's largest cost."""

from typing import Final

from librt.strings import BytesWriter

from arena.rules.game import NO_MOVE, Game

_SLOTS: Final = 8_209  # a prime; few enough to stay in the processor's cache


class MoveTexts:
    """A small cache of moves' texts. Most of one turn's legal moves were legal the turn before."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.moves: list[int] = [NO_MOVE] * _SLOTS
        self.words: list[bytes] = [b""] * _SLOTS

    def write(self, out: BytesWriter, moves: list[int]) -> None:
        """Each move, with a blank before it."""
        known, words = self.moves, self.words
        for move in moves:
            slot = move % _SLOTS
            if known[slot] != move:
                known[slot] = move
                words[slot] = (" " + self.game.write_move(move)).encode()
            out.write(words[slot])
