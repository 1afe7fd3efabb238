"""Shows a run as it goes: a bar and a table in a terminal or a notebook, and plain lines
elsewhere."""

import contextlib
import html
import sys
import threading
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from arena.errors import ArenaError
from arena.formats.summary import Size, Stage
from arena.referee.jobs import Record
from arena.report.wording import size_note, stage_words
from arena.results.printable import printable, printable_lines

_LINE_EVERY_S = 5.0
_REDRAW_EVERY_S = 0.1
_TABLE_EVERY_S = 1.0
_TABLE_SHARE = 50  # the live table may take one part in so many of the time
_TABLE_ROWS = 20
_COUNT_EVERY_S = 2.0

T = TypeVar("T")


class Quiet:
    """Counts, and says nothing but warnings."""

    def __init__(self) -> None:
        self.done = self.resumed = self.forfeits = 0
        self.total: int | None = None
        self.status = ""
        self.began = self.waiting = False
        self.started = self.shown = self.advanced = time.monotonic()

    def write(self, message: str) -> None:
        print(printable_lines(message), file=sys.stderr, flush=True)

    def say(self, message: str) -> None:
        pass

    def warn(self, message: str) -> None:
        self.write(f"warning: {message}")

    def begin(self, done: int, total: int | None, size: Size, shows_ratings: bool) -> None:
        self.total = total
        if not self.began:
            self.began, self.done, self.resumed = True, done, done
            self.started = self.shown = time.monotonic()
            planned = "playing until there is a verdict"
            if total is not None:
                planned = f"{total:,} games planned{size_note(size)}"
            self.say(f"{planned}; resuming after {done:,}" if done else planned)

    def advance(self, records: list[Record], stage: Stage) -> None:
        now = time.monotonic()
        if self.waiting:
            self.started += now - self.advanced  # idle time is no part of the pace
        self.advanced, self.waiting = now, stage == "waiting"
        self.done += len(records)
        self.forfeits += sum(len(record.forfeits) for record in records)
        self.status = stage_words(stage)
        if self.total is not None:
            self.total = max(self.total, self.done)  # a tied knockout match goes on
        self.show()

    def line(self) -> str:
        now = self.advanced if self.waiting else time.monotonic()
        rate = (self.done - self.resumed) / max(now - self.started, 1e-3)
        parts = [f"{self.done:,}{f'/{self.total:,}' if self.total else ''} games", f"{rate:.1f}/s"]
        parts += [f"{self.forfeits:,} forfeits"] if self.forfeits else []
        return ", ".join([*parts, self.status] if self.status else parts)

    def show(self) -> None:
        pass

    def close(self) -> None:
        if self.done > self.resumed:
            self.say(self.line())


class PlainProgress(Quiet):
    told = (0, False)

    def say(self, message: str) -> None:
        self.write(message)

    def show(self) -> None:
        due = self.waiting or time.monotonic() - self.shown > _LINE_EVERY_S
        if due and (self.done, self.waiting) != self.told:
            self.shown, self.told = time.monotonic(), (self.done, self.waiting)
            self.say(self.line())


class LiveProgress(PlainProgress):
    """Redraws itself in place. A thread keeps the table current, so that no worker waits for it."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.table: Any = None
        self.closed = threading.Event()

    def begin(self, done: int, total: int | None, size: Size, shows_ratings: bool) -> None:
        if shows_ratings and not self.began:
            threading.Thread(target=self._keep_table, daemon=True).start()
        super().begin(done, total, size, shows_ratings)

    def _keep_table(self) -> None:
        from arena.analysis.run import Run
        from arena.report.tables import ratings_table  # numpy is slow to load

        pause, tabled = 0.2, 0
        while not self.closed.wait(pause):
            started, done = time.monotonic(), self.done
            if done > tabled:
                with contextlib.suppress(ArenaError):
                    table = ratings_table(Run(self.folder).rating_rows()[0])
                    self.table = table._replace(rows=table.rows[:_TABLE_ROWS])
                tabled = done
                pause = max(_TABLE_EVERY_S, _TABLE_SHARE * (time.monotonic() - started))

    def show(self) -> None:
        if time.monotonic() - self.shown >= _REDRAW_EVERY_S:
            self.shown = time.monotonic()
            self.redraw()

    def redraw(self) -> None:
        raise NotImplementedError


class TerminalProgress(LiveProgress):
    def __init__(self, folder: Path) -> None:
        from rich import console, live, progress

        super().__init__(folder)
        self.console = console.Console(stderr=True)
        text = progress.TextColumn("{task.description}", markup=False)
        self.bar = progress.Progress(progress.BarColumn(24), progress.TimeRemainingColumn(), text)
        self.task = self.bar.add_task("")
        self.live = live.Live(console=self.console, auto_refresh=False, transient=True)

    def write(self, message: str) -> None:
        self.console.print(
            printable_lines(message), soft_wrap=True, markup=False, highlight=False, emoji=False
        )

    def begin(self, done: int, total: int | None, size: Size, shows_ratings: bool) -> None:
        super().begin(done, total, size, shows_ratings)
        self.bar.reset(self.task, completed=done)
        self.bar.tasks[0].total = total
        self.live.start()

    def redraw(self) -> None:
        from rich.console import Group

        self.bar.update(self.task, completed=self.done, description=printable(self.line()))
        tables = []
        if self.table is not None:
            from arena.report.tables import rich_table

            rows = self.table.rows[: max(3, self.console.height - 6)]
            tables.append(rich_table(self.table._replace(rows=rows)))
        self.live.update(Group(*tables, self.bar), refresh=True)

    def close(self) -> None:
        self.closed.set()
        self.live.stop()
        super().close()


class NotebookProgress(LiveProgress):
    handle: Any = None

    def say(self, message: str) -> None:
        if self.handle is None:  # later on, the bar says it
            self.write(message)

    def redraw(self) -> None:
        size = f' value="{self.done}" max="{self.total}"' if self.total else ""
        page = f"<progress{size}></progress> {html.escape(self.line())}"
        if self.table is not None:
            rows = [self.table.columns, *self.table.rows]
            lines = ("".join(f"<td>{html.escape(text)}</td>" for text in row) for row in rows)
            page += f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>"
        content = {"text/html": page, "text/plain": self.line()}
        if self.handle is None:
            display = import_module("IPython.display").display
            self.handle = display(content, raw=True, display_id=True)
        else:
            self.handle.update(content, raw=True)

    def close(self) -> None:
        self.closed.set()
        self.table = None  # it lags behind the end
        if self.began:
            self.redraw()


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def progress_for(folder: Path) -> PlainProgress:
    if _in_notebook():
        return NotebookProgress(folder)
    if sys.stderr.isatty() and (shown := TerminalProgress(folder)).console.is_interactive:
        return shown
    return PlainProgress()


def counted(items: list[T], noun: str) -> Iterator[T]:
    """The items, with a line on stderr every few seconds if they take that long."""
    told = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - told > _COUNT_EVERY_S:
            told = time.monotonic()
            print(f"{done:,}/{len(items):,} {noun}", file=sys.stderr, flush=True)
        yield item
