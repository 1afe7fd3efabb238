"""The last that was said to and by an engine, as evidence for a forfeit."""

from typing import Final

from mypy_extensions import i64

_CHUNKS: Final = 32
_LINES: Final = 20
_WIDTH: Final = 300


class Traffic:
    """A ring in two lists, since it is written twice for each move and a deque costs more."""

    def __init__(self) -> None:
        self.marks = [""] * _CHUNKS
        self.chunks = [b""] * _CHUNKS
        self.oldest: i64 = 0

    def add(self, mark: str, data: bytes) -> None:
        place = self.oldest
        self.marks[place] = mark
        self.chunks[place] = data
        self.oldest = (place + 1) % _CHUNKS

    def last_lines(self) -> str:
        said, oldest = list(zip(self.marks, self.chunks)), int(self.oldest)
        lines = [
            f"{mark} {line[:_WIDTH]}{' ...' if len(line) > _WIDTH else ''}"
            for mark, data in said[oldest:] + said[:oldest]
            for line in data.decode("utf-8", "replace").splitlines()[-_LINES:]
        ]
        return "\n".join(lines[-_LINES:])
