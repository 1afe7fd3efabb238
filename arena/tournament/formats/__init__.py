"""Formats decide who meets whom, when a run is over, and how it is summed up."""

from arena.errors import InputError
from arena.results.manifest import Manifest
from arena.tournament.formats.base import Format
from arena.tournament.formats.gauntlet import Gauntlet
from arena.tournament.formats.knockout import Knockout
from arena.tournament.formats.ladder import Ladder
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.formats.sprt import SprtMatch
from arena.tournament.formats.swiss import Swiss
from arena.tournament.formats.tune import Tuner

FORMATS: dict[str, type[Format]] = {
    "round-robin": RoundRobin,
    "swiss": Swiss,
    "gauntlet": Gauntlet,
    "knockout": Knockout,
    "sprt": SprtMatch,
    "ladder": Ladder,
    "tune": Tuner,
}


def format_of(manifest: Manifest) -> Format:
    name = manifest.settings.format
    if name not in FORMATS:
        raise InputError(f"this run is a {name}, which this release lacks: upgrade hex-arena")
    return FORMATS[name](manifest)
