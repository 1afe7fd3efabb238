from pathlib import Path
from typing import Annotated

import typer

from arena.cli import shared
from arena.cli.playing import carry_out


def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A tournament file.")],
    out: shared.Out = None,
    workers: shared.Workers = None,
    dry_run: shared.DryRun = False,
    fresh: shared.Fresh = False,
    log: shared.Log = False,
    cluster: shared.Cluster = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep a ladder going, and take in changes.")
    ] = False,
    as_json: shared.Json = False,
    fail_on: shared.FailOn = None,
) -> None:
    """Play a tournament file, or go on where it stopped.

    \b
    Example:
      arena run cup.yaml --workers 4
    """
    keys = {"workers": workers, "cluster": cluster}
    carry_out(file, keys, dry_run, as_json, fail_on, out=out, fresh=fresh, log=log, watch=watch)
