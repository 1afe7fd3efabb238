"""Every failure during a game is blamed on one party: an engine, or the arena."""

import signal
import subprocess

MAX_VOIDS = 10  # of one task; then the fault is not a passing one
_SIGNALLED = 128  # a sandbox or a shell exits with this plus the signal that ended its child


class EngineError(Exception):
    """An engine's failure, which costs it the game. `kind` is one of `jobs.FORFEITS`."""

    def __init__(
        self,
        kind: str,
        detail: str,
        limit_s: float | None = None,
        taken_s: float | None = None,
        cpu_s: float | None = None,
    ) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail
        self.limit_s = limit_s
        self.taken_s = taken_s
        self.cpu_s = cpu_s
        self.traffic = ""
        self.stderr = ""

    def explain(self) -> str:
        """The cause, with the end of the engine's stderr."""
        tail = "".join(f"\n    | {line}" for line in self.stderr.splitlines()[-12:])
        return f"{self.detail}\n    its stderr ends:{tail}" if tail else self.detail


class VoidError(Exception):
    """The machine held up the referee or an engine, or a service is down that `engine` needs."""

    def __init__(self, cause: str, engine: str = "") -> None:
        super().__init__(cause)
        self.engine = engine


def how_it_ended(child: subprocess.Popen[bytes]) -> str:
    """The words for a program whose output has ended."""
    try:
        code = child.wait(0.2)
    except subprocess.TimeoutExpired:
        return "it closed its stdout"
    if code < 0:
        return f"it was ended by signal {-code} ({signal.strsignal(-code)})"
    words, number = f"it exited with code {code}", code - _SIGNALLED
    if 0 < number < 32:
        words += f", which stands for signal {number} ({signal.strsignal(number)})"
    return words
