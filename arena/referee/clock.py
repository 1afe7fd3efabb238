"""One seat's clock.

The margin is a reserve. A late move draws on it, and a move that overdraws it forfeits. Each move
then puts back what it left of its limit, and a little more, up to the whole margin.
"""

from typing import Final

from librt.strings import BytesWriter

from arena.protocol.time_control import TimeControl

_LEAST_S: Final = 0.001  # a bot might take 0 for no limit
_REFUND_S: Final = 0.005  # so that a bot may use all its time, and then send its answer


def _fixed_part(control: TimeControl, move: float) -> bytes:
    if control.base > 0:
        return f" inc {round(control.increment * 1000)}".encode()
    fixed = f" movetime {round(move * 1000)}" if move else ""
    fixed += f" nodes {control.nodes}" if control.nodes else ""
    fixed += f" depth {control.depth}" if control.depth else ""
    return fixed.encode()


class Clock:
    def __init__(self, control: TimeControl, margin: float = 0.0) -> None:
        self.runs_down: bool = control.base > 0
        self.left: float = control.base or control.move  # for the next move
        self.increment: float = control.increment
        self.timed: bool = self.left > 0
        self.margin = margin
        self.reserve = margin  # what is left of it
        self.late_moves = 0  # that drew more than they put back
        self._control = control
        self._fixed = _fixed_part(control, control.move)

    def write_go(self, out: BytesWriter, timer: float) -> None:
        """The `go` line. `timer` is what is left of the game's own, or negative."""
        out.write(b"go time " if self.runs_down else b"go")
        if self.runs_down:
            out.write(str(int(self.left * 1000)).encode())
        out.write(self._fixed)
        if timer >= 0:
            out.write(f" timer {int(timer * 1000)}".encode())
        out.write(b"\n")

    def write_go_again(self, out: BytesWriter, timer: float, spent: float) -> None:
        """The `go` line for another try, `spent` seconds after the turn's first."""
        rest = Clock(self._control)
        rest.left = max(_LEAST_S, self.left - spent)
        if self._control.move:
            rest._fixed = _fixed_part(self._control, rest.left)
        rest.write_go(out, max(_LEAST_S, timer - spent) if timer >= 0 else timer)

    def deduct(self, seconds: float) -> None:
        if self.runs_down:
            self.left = max(0.0, self.left - seconds)

    def charge(self, seconds: float, starved: float = 0.0) -> None:
        """For a move that was made. As far as being `starved` made it late, it draws no reserve."""
        spare = self.left - seconds
        if spare < 0 and self.timed:
            spare = min(0.0, spare + starved)
            self.late_moves += spare < -_REFUND_S
        self.reserve = min(self.margin, max(0.0, self.reserve + spare) + _REFUND_S)
        if self.runs_down:
            self.left = max(0.0, self.left - seconds) + self.increment

    def about_reserve(self) -> str:
        """How the reserve ran out, for a forfeit on time."""
        if self.reserve >= self.margin:
            return f"That limit includes the whole reserve, a margin of {self.margin:g} s"
        return (
            f"Its reserve ran out: {self.late_moves} late move(s) had left {self.reserve:.3f} s of "
            f"the margin of {self.margin:g} s, and this move had {self.left:.3f} s besides"
        )
