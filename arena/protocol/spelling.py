"""Lists of moves as bytes. The `legal` line would otherwise be a referee's largest cost."""

from typing import Final

from librt.strings import BytesWriter, write_i64_le
from librt.vecs import vec
from mypy_extensions import i64

from arena.rules.game import Game

_TABLE_SIZE: Final = 4096
_MAX_PACKED: Final = 7  # bytes; the eighth holds their number
_MAX_WORDS: Final = 200_000


class Spelling:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.packed = vec[i64]([0] * _TABLE_SIZE)  # the short words of the low moves, once known
        self.words: dict[int, bytes] = {}

    def write(self, out: BytesWriter, moves: list[int]) -> None:
        """Each move, with a blank before it."""
        table = self.packed
        for move in moves:
            if 0 <= move < _TABLE_SIZE and table[move]:
                packed = table[move]
                end = len(out) + (packed >> 8 * _MAX_PACKED)
                write_i64_le(out, packed)
                out.truncate(end)
            else:
                out.write(self.words.get(move) or self.learn(move))

    def learn(self, move: int) -> bytes:
        word = f" {self.game.text(move)}".encode()
        if 0 <= move < _TABLE_SIZE and len(word) <= _MAX_PACKED:
            self.packed[move] = int.from_bytes(word, "little") | len(word) << 8 * _MAX_PACKED
        elif len(self.words) < _MAX_WORDS:
            self.words[move] = word
        return word
