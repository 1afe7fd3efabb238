"""The kinds of program that can play. Each is a module, and is named in `KINDS`."""

from collections.abc import Mapping
from pathlib import Path

from arena.config.model import Engine, EngineKeys
from arena.errors import InputError
from arena.processes.spec import EngineSpec
from arena.programs.base import Program
from arena.programs.builtin import BuiltIn
from arena.programs.command import Command
from arena.programs.entry import EntryProgram
from arena.programs.python_bot import PythonBot
from arena.programs.revision import Revision
from arena.results.engines import StoredEngine

# In the order in which they are asked whether an item of `engines` is theirs.
KINDS: dict[str, type[Program]] = {
    kind.kind: kind for kind in (PythonBot, Revision, EntryProgram, BuiltIn, Command)
}


def program_for(name: str, own: Engine, defaults: EngineKeys, base: Path) -> Program:
    """What an item of `engines` describes. Its paths start from `base`."""
    for kind in KINDS.values():
        if program := kind.read(name, own, defaults, base):
            return program
    raise InputError("an engine needs 'builtin', 'command' or 'entry', or the name of an entry")


def launch(engine: StoredEngine, copies: Path, env: Mapping[str, str]) -> EngineSpec:
    """How to start a prepared version. `copies` is the folder of its run's stored copies."""
    return KINDS[engine.kind].launch(engine, copies, env)
