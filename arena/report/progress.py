"""Shows a run on stderr: a bar and a table in a terminal, and plain lines elsewhere."""

import sys
import time
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from arena.referee.jobs import Record
from arena.results.printable import printable, printable_lines

_LINE_EVERY_S = 5.0
_TABLE_EVERY_S = 1.0
_TABLE_SHARE = 50  # the live table may take one part in so many of the time


class PlainProgress:
    def __init__(self) -> None:
        self.done = self.resumed = self.forfeits = 0
        self.total: int | None = None
        self.status = ""
        self.started = self.shown = time.monotonic()

    def warn(self, message: str) -> None:
        self.say(f"warning: {message}")

    def say(self, message: str) -> None:
        print(printable_lines(message), file=sys.stderr, flush=True)

    def begin(self, done: int, total: int | None) -> None:
        self.done = self.resumed = done
        self.total = total
        self.started = self.shown = time.monotonic()
        planned = f"{total:,} games planned" if total else "playing until there is a verdict"
        self.say(f"{planned}; resuming after {done:,}" if done else planned)

    def advance(self, records: list[Record], status: str) -> None:
        self.done += len(records)
        self.forfeits += sum(len(record.forfeits) for record in records)
        self.status = status
        if self.total is not None:
            self.total = max(self.total, self.done)  # a tied knockout match goes on
        self.show()

    def line(self) -> str:
        rate = (self.done - self.resumed) / max(time.monotonic() - self.started, 1e-3)
        parts = [f"{self.done:,}{f'/{self.total:,}' if self.total else ''} games", f"{rate:.1f}/s"]
        parts += [f"{self.forfeits:,} forfeits"] if self.forfeits else []
        return ", ".join([*parts, self.status] if self.status else parts)

    def show(self) -> None:
        if time.monotonic() - self.shown > _LINE_EVERY_S:
            self.shown = time.monotonic()
            self.say(self.line())

    def close(self) -> None:
        if self.done > self.resumed:
            self.say(self.line())


class LiveProgress(PlainProgress):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.console = Console(stderr=True)
        self.bar = Progress(BarColumn(24), TimeRemainingColumn(), TextColumn("{task.description}"))
        self.task = self.bar.add_task("")
        self.live = Live(console=self.console, auto_refresh=False, transient=True)
        self.table: RenderableType = Text()
        self.table_due = 0.0
        self.tabled = 0

    def say(self, message: str) -> None:
        self.console.print(Text(printable_lines(message)), soft_wrap=True)

    def begin(self, done: int, total: int | None) -> None:
        super().begin(done, total)
        self.bar.reset(self.task, completed=done)
        self.bar.tasks[0].total = total
        self.live.start()

    def show(self) -> None:
        now = time.monotonic()
        if now - self.shown < 0.1:
            return
        self.shown = now
        if now >= self.table_due and self.done > self.tabled:
            self._refit()
        self.bar.update(self.task, completed=self.done, description=printable(self.line()))
        self.live.update(Group(self.table, self.bar), refresh=True)

    def _refit(self) -> None:
        from arena.report.tables import rich_table
        from arena.results.run import Run

        started = time.monotonic()
        rows = min(20, max(3, self.console.height - 6))
        self.table = rich_table(Run(self.folder).ratings().head(rows))
        self.tabled = self.done
        self.table_due = started + max(_TABLE_EVERY_S, _TABLE_SHARE * (time.monotonic() - started))

    def close(self) -> None:
        self.live.stop()
        super().close()


def progress_for(folder: Path) -> PlainProgress:
    interactive = sys.stderr.isatty() and Console(stderr=True).is_interactive
    return LiveProgress(folder) if interactive else PlainProgress()
