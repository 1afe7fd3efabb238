"""Formats decide who meets whom, when a run is over, and how it is summed up."""

from arena.errors import InputError
from arena.formats.base import Format
from arena.formats.gauntlet import Gauntlet
from arena.formats.knockout import Knockout
from arena.formats.ladder import Ladder
from arena.formats.marking import Marking
from arena.formats.round_robin import RoundRobin
from arena.formats.sprt import SprtMatch
from arena.formats.swiss import Swiss
from arena.formats.tune import Tuner
from arena.results.manifest import Manifest

FORMATS: dict[str, type[Format]] = {
    "round-robin": RoundRobin,
    "swiss": Swiss,
    "gauntlet": Gauntlet,
    "knockout": Knockout,
    "sprt": SprtMatch,
    "ladder": Ladder,
    "marking": Marking,
    "tune": Tuner,
}


def format_of(manifest: Manifest) -> Format:
    name = manifest.settings.format
    if name not in FORMATS:
        raise InputError(f"this run is a {name}, which this release lacks: upgrade hex-arena")
    return FORMATS[name](manifest)
