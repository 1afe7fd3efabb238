"""A page for each entrant, with its own evidence and nobody else's."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from arena.analysis.run import Run
from arena.report.pages import documents
from arena.report.pages.audience import PUBLIC, Audience
from arena.report.pages.html import page
from arena.report.pages.overview import overview
from arena.report.pages.reading import Reading
from arena.report.pages.report import Selection, contents
from arena.results.files import replacing
from arena.results.printable import printable

_NAME_BYTES = 140  # of the 255 that most file systems allow, so that a suffix and a draft's fit too


def file_names(entrants: list[str]) -> dict[str, str]:
    """Names that stay inside the folder, and apart where a file system ignores letter case."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for entrant in entrants:
        safe = unicodedata.normalize("NFC", re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.', "_", entrant))
        name = stem = os.fsencode(safe)[:_NAME_BYTES].decode(errors="ignore")
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        names[entrant] = f"{name}.html"
    return names


def _without_tables(summary: documents.Overview) -> documents.Overview:
    return {
        **summary,
        "shows": [],
        "ratings": {"columns": [], "rows": [], "notes": [], "intervals": []},
        "standings": {"columns": [], "rows": []},
        "payoffs": None,
        "crosstable": {"names": [], "cells": [], "of": 0},
        "labels": [{**label, "ratings": None, "crosstable": None} for label in summary["labels"]],
    }


def write_feedback(run: Run, out: Path, replays: int) -> Iterator[Path]:
    reading = Reading(run)
    summary = overview(reading, PUBLIC)
    if run.stored.settings.format == "marking":  # its tables are the classmates' marks
        summary = _without_tables(summary)
    entrants = [engine.entrant for engine in run.stored.engines if not engine.settings.builtin]
    for entrant, file_name in file_names(list(dict.fromkeys(entrants))).items():
        selection = Selection(replays, engine=entrant, audience=Audience.of(run.stored, entrant))
        data = {**contents(reading, summary, selection), "entrant": printable(entrant)}
        with replacing(out / file_name, private=True) as file:
            file.write(page(run.name, data).encode())
        yield out / file_name
