"""The file that `--log` writes."""

from pathlib import Path

from arena.errors import ArenaError
from arena.results.files import LOG_NAME
from arena.results.printable import printable_lines

MAX_LOG_BYTES = 50_000_000  # then it replaces the one older file


def append_traffic(folder: Path, heading: str, traffic: str) -> None:
    path = folder / LOG_NAME
    try:
        if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
            path.replace(folder / f"{LOG_NAME}.1")
        with path.open("a", encoding="utf-8") as file:
            file.write(printable_lines(f"== {heading}\n{traffic}"))
    except OSError as error:
        raise ArenaError(f"cannot write to {path}: {error.strerror}") from error
