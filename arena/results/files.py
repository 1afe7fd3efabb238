import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from arena.errors import ArenaError, InputError
from arena.results.schema import FILE_NAME


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete. `-` is stdout."""
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    if path.is_dir() or path.name == FILE_NAME:
        raise InputError(f"cannot write to {path}: name a file that is not a folder or a store")
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    if path.is_symlink() or (path.exists() and not path.is_file()):
        draft = path  # a link, a pipe or a device must stay what it is
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
        if draft != path:
            os.replace(draft, path)
    except OSError as error:
        raise ArenaError(f"cannot write to {path}: {error.strerror}") from error
    finally:
        if draft != path:
            with contextlib.suppress(OSError):
                draft.unlink()
