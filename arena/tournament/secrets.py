"""What neither a sandboxed engine nor another account may see."""

import stat
from collections.abc import Callable
from pathlib import Path

from arena.programs.entries import is_entry
from arena.results.schema import FILE_NAME
from arena.tournament.plan import Plan


def secret_paths(plan: Plan, folder: Path) -> set[Path]:
    """The entries and the roster, and whatever tells a seed: the file, and any run in reach."""
    files = filter(None, [plan.file, plan.roster_file])
    secrets = {folder.resolve(), Path("results").resolve(), *files}  # the uploads are in `folder`
    programs = plan.entrants.values()
    homes = {Path(p.home) for p in programs if p.settings.sandbox and p.home}
    for home in homes:
        for path in home.rglob(f"{FILE_NAME}*"):
            secrets.add(path if path.parent == home else path.parent)
    # The folder that holds the entries, where it can go whole, hides later ones as well.
    for source in plan.hand_ins.delivery.paths if plan.hand_ins else ():
        if not any(home.is_relative_to(source.parent) for home in homes):
            secrets.add(source.parent)
        elif is_entry(source):
            secrets.add(source)
    return secrets


def has_secrets(plan: Plan) -> bool:
    """Whether its results hold others' sources, or a seed that tells hidden cards."""
    return plan.has_entries or any(planned.game.hidden for planned in plan.labels.values())


def close_to_others(folder: Path, warn: Callable[[str], None]) -> None:
    try:
        folder.chmod(stat.S_IMODE(folder.stat().st_mode) & ~0o077)
    except OSError as error:  # its owner is someone else, or its file system has no such rights
        warn(f"{folder} cannot be closed to other accounts: {error.strerror}")
