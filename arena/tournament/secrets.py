"""What no sandboxed engine may see."""

from pathlib import Path

from arena.results.schema import FILE_NAME
from arena.tournament.plan import Plan


def secret_paths(plan: Plan, folder: Path) -> set[Path]:
    """The entries, and whatever tells a seed: the file, and any run that a bot could reach."""
    secrets = {folder.resolve(), Path("results").resolve(), *filter(None, [plan.file])}
    homes = set()
    for entrant in plan.entrants.values():
        spec = entrant.spec
        if spec.sandbox and not (spec.builtin or spec.copy or entrant.sources):
            homes.add(Path(spec.folder))
    for home in homes:
        for path in home.rglob(f"{FILE_NAME}*"):
            secrets.add(path if path.parent == home else path.parent)
    for entrant in plan.entrants.values():
        # The folder that holds the entries, where it can go whole, hides later ones as well.
        for source in entrant.sources if homes else ():
            holds_an_engine = any(home.is_relative_to(source.parent) for home in homes)
            secrets.add(source if holds_an_engine else source.parent)
    return secrets
