import contextlib
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import shared
from arena.cli.playing import carry_out
from arena.cli.serve import serving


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
    serve: Annotated[bool, typer.Option("--serve", help="Show it live in a browser.")] = False,
    port: shared.Port = None,
    host: shared.Host = "127.0.0.1",
    as_json: shared.Json = False,
    fail_on: shared.FailOn = None,
) -> None:
    """Play a tournament file, or go on where it stopped.

    \b
    Example:
      arena run cup.yaml --workers 4
    """
    keys = {"workers": workers, "cluster": cluster}
    with contextlib.ExitStack() as stack:
        if serve and not dry_run:
            from arena.tournament.plan import load_plan

            stack.enter_context(
                serving(out or load_plan(file).default_folder(), port, host, as_json)
            )
        carry_out(file, keys, dry_run, as_json, fail_on, out=out, fresh=fresh, log=log, watch=watch)
