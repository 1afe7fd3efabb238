"""The tournament file that tests a tune's values against those that it started from."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.config.labels import PlannedLabel
from arena.formats.summary import CONFIRMATION, TuneSummary
from arena.games.registry import file_of
from arena.lazy import yaml
from arena.results.files import replacing
from arena.tournament.plan import Plan

if TYPE_CHECKING:
    from arena.analysis.run import Run


def _game(planned: PlannedLabel, project: Path, results: Path) -> dict[str, Any]:
    def way(path: str | Path) -> str:
        """It holds when the project is moved with its results."""
        together = results.is_relative_to(project) and Path(path).is_relative_to(project)
        return os.path.relpath(path, results) if together else str(path)

    spec, source = planned.spec, file_of(planned.spec.game)
    openings: dict[str, Any] = {"random": spec.random_opening} if spec.random_opening else {}
    if planned.book_file:
        order = "random" if planned.shuffled else "sequential"
        openings = {"file": way(planned.book_file), "order": order}
        openings |= {"plies": planned.plies} if planned.plies else {}
    return {
        "game": way(source) if source else spec.game,
        "label": spec.label,
        "players": spec.players,
        "options": spec.options,
        "time": str(spec.time),
        **({"openings": openings} if openings else {}),
    }


def write_confirmation(plan: Plan, run: "Run") -> None:
    """Into the folder of a finished tune. A file that is there may have been edited, and stays."""
    path: Path = run.folder / CONFIRMATION
    if plan.config.format != "tune" or not run.stored.finished or path.exists():
        return
    with run.reader() as reader:
        tune, engine = run.format.summary(reader), run.stored.engines[0]
    assert isinstance(tune, TuneSummary)
    own = {engine.handshake().option(k).name: v for k, v in engine.settings.options.items()}
    sides = {
        "tuned": {option.name: option.value for option in tune.options},
        "start": {option.name: option.start for option in tune.options},
    }
    kept = {"rotate", "margin", "timeouts", "workers", "affinity", "cluster"}
    keys = {
        "name": f"{plan.name}-confirm",
        "format": "sprt",
        "games": [
            _game(planned, plan.base, run.folder.resolve()) for planned in plan.labels.values()
        ],
        **plan.config.model_dump(include=kept, exclude_defaults=True),
        # `from` gives the very program that was tuned, with all its settings.
        "engines": [
            {"name": name, "from": ".", "top": 1, "options": own | values}
            for name, values in sides.items()
        ],
    }
    with replacing(path) as file:
        yaml.safe_dump(keys, file, encoding="utf-8", allow_unicode=True, sort_keys=False)
