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
        self._ended = False

    def write(self, text: str) -> None:
        self._out.write(text.encode("utf-8", "replace") + b"\n")
        self._out.flush()

    def _fill(self) -> None:
        data = os.read(0, 65536)
        self._ended = not data
        self._buffer += data or b"\n"

    def read(self) -> str:
        """The next line. The end of the input reads as `quit`."""
        while b"\n" not in self._buffer:
            if self._ended:
                return "quit"
            self._fill()
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line.decode("utf-8", "replace").strip()

    def stop_requested(self) -> bool:
        """Whether a `stop` or `quit` has come for this `go`, and not for a script's later one."""
        if not self._ended and select.select([0], [], [], 0)[0]:
            self._fill()
        return not {b"stop", b"quit"}.isdisjoint((b"\n" + self._buffer).split(b"\ngo")[0].split())
