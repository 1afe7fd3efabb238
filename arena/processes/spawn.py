"""Starts a program so that neither it nor its children can outlive us, however we die."""

import contextlib
import errno
import os
import signal
import subprocess
from typing import IO

from arena.processes import family
from arena.processes.faults import EngineError

_PROGRAMS_OWN = (errno.ENOENT, errno.EACCES, errno.ENOEXEC, errno.ENOTDIR, errno.E2BIG)
# The guard reads the program's id, then lists of its descendants. Its pipe closes when we die.
_GUARD = """
end() {
    kill -s STOP $1
    for child in $(cat /proc/$1/task/*/children); do end $child; done
    kill -s KILL $1
}
read leader || exit
while read line; do known=$line; done
for pid in $leader $known; do end $pid; done
kill -s KILL -- -$leader
"""


class Guarded:
    """A program that leads a process group of its own, and the small shell that guards it."""

    def __init__(
        self, command: list[str], folder: str, env: dict[str, str], log: IO[bytes] | None = None
    ) -> None:
        """Its output goes to `log`, or else to pipes."""
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self.guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD],
            bufsize=0,
            stdin=pipe,
            stdout=nowhere,
            stderr=nowhere,
            env={},
            process_group=0,
        )
        assert self.guard.stdin
        self._to_guard = self.guard.stdin.fileno()
        try:
            self.child = subprocess.Popen(
                command,
                bufsize=0,
                stdin=nowhere if log else pipe,
                stdout=log or pipe,
                stderr=log or pipe,
                cwd=folder,
                env=env,
                process_group=0,
                preexec_fn=self._prepare,
            )
        except OSError as error:
            self.guard.kill()
            self.guard.communicate()
            if error.errno not in _PROGRAMS_OWN:
                raise
            hint = "; a script needs a #! line that names an installed interpreter, and no CRLF"
            raise EngineError(
                "crash", f"{command[0]} cannot start: {error.strerror}{hint}"
            ) from None
        self.pid = self.child.pid
        self._known = [self.pid]

    def _prepare(self) -> None:
        """Runs in the new process, so that there is no moment at which the guard does not know
        it."""
        family.adopt_orphans()
        os.write(self._to_guard, b"%d\n" % os.getpid())

    def look(self) -> bool:
        """Find the family's members and tell the guard. Returns whether they have changed."""
        found = family.members(self.pid) if self.child.returncode is None else []
        if found == self._known:
            return False
        self._known = found
        with contextlib.suppress(BrokenPipeError):
            os.write(self._to_guard, f"{' '.join(map(str, found[1:]))}\n".encode())
        return True

    def pause(self) -> None:
        family.send([-self.pid], signal.SIGSTOP)
        self.look()
        # A child outside the group may start another before the signal reaches it.
        while self._known[1:]:
            family.send(self._known[1:], signal.SIGSTOP)
            if not self.look():
                return

    def resume(self) -> None:
        family.send([-self.pid, *self._known[1:]], signal.SIGCONT)

    def kill(self) -> None:
        """Any thread may call it."""
        family.send([-self.pid], signal.SIGSTOP)
        descendants = family.members(self.pid) if self.child.returncode is None else []
        family.send([*descendants, -self.pid], signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        for process in (self.child, self.guard):
            process.kill()
            process.wait()
            for pipe in (process.stdin, process.stdout, process.stderr):
                if pipe:
                    pipe.close()
