"""Says what an engine did in the place of answering, from what its pipes have seen."""

import contextlib

from arena.processes.faults import EngineError
from arena.processes.process import Process
from arena.protocol.requests import MAX_LINE


def pass_over(process: Process, line: str, word: str) -> None:
    """Note a line that is not the awaited `word`, in case that is glued to other text."""
    place = line.lower().find(word)
    if place >= 0:
        shown = line[max(0, place - 40) : place + 40]
        process.ignored = f"the line {shown!r} was ignored: '{word}' must start a line as a word"


def silence(process: Process, kind: str, awaited: str, limit: float) -> EngineError:
    """The error for an answer that did not come, with its likely cause."""
    cpu = process.cpu_used()
    if process.program.child.poll() is not None:  # a child of its own keeps its stdout open
        return process.death()
    detail = f"no {awaited} within {limit:.4g} s"
    if cpu is not None:
        detail += f", in which it used {cpu:.3f} s of CPU time"
    if process.unsent:
        detail += "; it does not read its stdin"
    elif process.ignored:
        detail += f"; {process.ignored}"
    elif process.overlong:
        detail += f"; it sent a line of over {MAX_LINE} bytes"
    elif process.partial:
        detail += "; its last line has no newline"
    elif not process.spoke and cpu is not None and cpu < limit / 2:
        detail += "; it sent nothing (if it did print, it must flush stdout after each line)"
    return EngineError(kind, detail, limit, max(limit, process.poller.elapsed()), cpu)


def attach(process: Process, error: EngineError) -> None:
    """Add the last protocol lines, the end of stderr and the CPU time to the error."""
    if process.stderr in process.poller.owners:
        with contextlib.suppress(BlockingIOError):
            process.serve(process.stderr, False)
    error.traffic = process.traffic.last_lines()
    error.stderr = process.stderr_tail.decode("utf-8", "replace")
    error.cpu_s = error.cpu_s or process.cpu_used()
