"""A run's copy of its plug-in games. Stores of formats 1 to 3 have none, and look for the file."""

import contextlib
import filecmp
import hashlib
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.results.files import replacing
from arena.results.manifest import GameFile, Manifest
from arena.results.schema import PROGRAMS

_COPIES = Path(PROGRAMS, "game")


def _hash(path: Path) -> str | None:
    with contextlib.suppress(OSError):
        if path.is_file():
            digest = hashlib.sha256(path.read_bytes()).hexdigest()
            return hashlib.sha256(digest.encode()).hexdigest()[:16]
    return None


def keep_game_files(manifest: Manifest, folder: Path, files: Sequence[str]) -> None:
    """Copy the plug-in games' `files` into a run's folder, each in its place among the others."""
    sources = {spec.game: Path(spec.source) for spec in manifest.labels.values() if spec.source}
    if not sources:
        return
    root = os.path.commonpath([os.path.dirname(file) for file in files])
    for file in map(Path, files):
        copy = folder / _COPIES / file.relative_to(root)
        if not (copy.exists() and filecmp.cmp(file, copy)):
            with replacing(copy) as target, file.open("rb") as original:
                shutil.copyfileobj(original, target)
    manifest.game_files = {
        game: GameFile(hash=None, relative=str(_COPIES / source.relative_to(root)))
        for game, source in sources.items()
    }


def _places_nearby(source: Path, folder: Path) -> Iterator[Path]:
    """Each end of the file's old path, from the results, the current folder, and those above."""
    homes = [folder]
    with contextlib.suppress(OSError):  # the current folder may have been deleted
        homes.append(Path.cwd())
    for start in range(len(source.parts) - 1, 0, -1):
        for home in homes:
            yield from (above.joinpath(*source.parts[start:]) for above in (home, *home.parents))


def find_game_files(manifest: Manifest, folder: Path) -> None:
    """Point each label at its game's file, which is not run before something needs the rules.

    A file is code, so one in a place that the store does not name is taken only if it is the very
    file that was played.
    """
    for spec in manifest.labels.values():
        if not spec.source:
            continue
        source, known = Path(spec.source), manifest.game_files.get(spec.game)
        named = [*([Path(os.path.normpath(folder / known.relative))] if known else []), source]
        wanted = known.hash if known else spec.code  # formats 1 and 2 have this hash as `code`
        places = (place for group in (named, _places_nearby(source, folder)) for place in group)
        same = next((place for place in places if wanted and _hash(place) == wanted), None)
        spec.source = str(same or next(filter(os.path.isfile, named), source))
