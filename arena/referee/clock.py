"""One seat's clock."""

from librt.strings import BytesWriter

from arena.referee.time_control import TimeControl


class Clock:
    def __init__(self, control: TimeControl) -> None:
        self.runs_down: bool = control.base > 0
        self.left: float = control.base or control.move  # for the next move
        self.increment: float = control.increment
        self.timed: bool = self.left > 0
        if self.runs_down:
            fixed = f" inc {round(control.increment * 1000)}"
        else:
            fixed = f" movetime {round(control.move * 1000)}" if control.move else ""
            fixed += f" nodes {control.nodes}" if control.nodes else ""
            fixed += f" depth {control.depth}" if control.depth else ""
        self._fixed = fixed.encode()

    def write_go(self, out: BytesWriter, timer: float) -> None:
        """The `go` line. `timer` is what is left of the game's own, or negative."""
        out.write(b"go")
        if self.runs_down:
            out.write(b" time ")
            out.write(str(int(self.left * 1000)).encode())
        out.write(self._fixed)
        if timer >= 0:
            out.write(f" timer {int(timer * 1000)}".encode())
        out.write(b"\n")

    def deduct(self, seconds: float) -> None:
        if self.runs_down:
            self.left = max(0.0, self.left - seconds)

    def charge(self, seconds: float) -> None:
        """For a move that was made."""
        if self.runs_down:
            self.left = max(0.0, self.left - seconds) + self.increment
