"""A bot's stdin and stdout."""

import os
import select
import sys


class Channel:
    def __init__(self) -> None:
        # The protocol keeps stdout to itself: whatever else is printed goes to stderr.
        self._out = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._buffer = b""

    def write(self, text: str) -> None:
        self._out.write(text.encode("utf-8", "replace") + b"\n")
        self._out.flush()

    def _fill(self) -> None:
        self._buffer += os.read(0, 65536) or b"\nquit\n"

    def read(self) -> str:
        """The next line. The end of the input reads as `quit`."""
        while b"\n" not in self._buffer:
            self._fill()
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line.decode("utf-8", "replace").strip()

    def stop_requested(self) -> bool:
        if select.select([0], [], [], 0)[0]:
            self._fill()
        return not {b"stop", b"quit"}.isdisjoint(self._buffer.split())
