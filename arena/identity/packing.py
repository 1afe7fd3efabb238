"""Pickles and hashes a `Bot` that was defined anywhere, a notebook included."""

import contextlib
import enum
import functools
import hashlib
import io
import itertools
import os
import pickle
import random
import sys
import types
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import cloudpickle

from arena.bots.packing import _cached
from arena.errors import InputError
from arena.identity import loads

_CACHED: Any = type(functools.cache(len))
_UNCOUNTED = {"__module__", "__doc__", "__dict__", "__weakref__", "__firstlineno__", "_abc_impl"}
_UNCOUNTED.add("__slotnames__")


class PackedBot(NamedTuple):
    """A bot's pickle, and what the bot was found to use, from which its files can be told."""

    bot: object
    data: bytes
    digest: str  # of its code and its values, the same in every interpreter and after a move
    folder: str
    path: list[str]  # where its modules are looked for, its own places first
    uses: "Digest"


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)


def _is_generator(thing: object) -> bool:
    """Of random numbers. Its state is luck, and no part of a program."""
    home, name = type(thing).__module__, type(thing).__name__
    if home.startswith("numpy.random") or isinstance(thing, random.Random):
        return True
    return (home.partition(".")[0], name) in (("torch", "Generator"), ("arena", "Rng"))


def _names_by_id(module: str) -> dict[int, str]:
    return {id(value): name for name, value in vars(sys.modules[module]).items()}


def _enclosed(function: Any) -> list[Any]:
    values = []
    for cell in getattr(function, "__closure__", None) or ():
        with contextlib.suppress(ValueError):  # an empty one
            values.append(cell.cell_contents)
    return values


def _constants(file: str) -> dict[str, object]:
    """The names that a module's file sets once, to a literal."""
    blocks = loads.python_blocks(Path(file))
    steps = [step for block in blocks[:1] for step in loads.python_steps(block)]
    stores = Counter(step.argval for step in steps if step.opname == "STORE_NAME")
    own = {s.argval for b in blocks for s in loads.python_steps(b) if s.opname == "STORE_GLOBAL"}
    return {
        step.argval: before.argval
        for before, step in itertools.pairwise(steps)
        if before.opname in ("LOAD_CONST", "LOAD_SMALL_INT") and step.opname == "STORE_NAME"
        if stores[step.argval] == 1 and step.argval not in own and not step.is_jump_target
    }


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, _CACHED):  # it would go by a name, which a script's function lacks
            keys = thing.cache_parameters()
            return _cached, (thing.__wrapped__, keys["maxsize"], keys["typed"])
        return super().reducer_override(thing)


class Digest:
    """A hash of values and of code that has no file of its own, as a script's or a notebook's.

    A pickle cannot serve, since it holds random ids, and the names of a notebook's cells.
    """

    def __init__(self, bot: object, folder: str | None) -> None:
        """Paths within `folder` count from there."""
        self.folder = folder
        self.installed: set[str] = set()
        self.hash = hashlib.sha256()
        self.seen: dict[int, tuple[int, object]] = {}  # it keeps each alive, so ids stay unique
        self.modules: set[types.ModuleType] = set()  # the user's own, that define what was met
        self.files: dict[str, str] = {}  # the names of all the user's modules that were met
        self.code: list[types.CodeType] = []
        self.texts: set[str] = set()
        self._library_names = functools.cache(_names_by_id)
        self.add(bot)
        self.text = self.hash.hexdigest()[:20]

    def _note_module(self, names: Mapping[str, Any]) -> str | None:
        """The file of the module with these globals, if it is one of the user's."""
        file, name = names.get("__file__"), names.get("__name__", "")
        if not isinstance(file, str) or loads.is_installed(file) or not os.path.isfile(file):
            return None
        if name != "__main__":
            self.files[os.path.abspath(file)] = name
        return file

    def _is_users(self, thing: Any) -> bool:
        name = getattr(thing, "__module__", None)
        module = sys.modules.get(name or "")
        file = getattr(module, "__file__", None)
        if module and name != "__main__" and file and not loads.is_installed(file):
            self.modules.add(module)
        elif module and name != "__main__":
            self.installed.add(module.__name__)
        return module is None or name == "__main__" or module in self.modules

    def add(self, thing: Any) -> None:
        if isinstance(thing, str | PurePath):
            self.texts.add(whole := str(thing))
            if self.folder and f"{whole[:5000]}/".startswith(f"{self.folder}/"):
                thing = whole.removeprefix(self.folder)
        self.hash.update(type(thing).__name__.encode())
        if thing is None or isinstance(thing, int | float | complex | str):
            self.hash.update(ascii(thing).encode())
        elif isinstance(thing, bytes | bytearray):
            self.hash.update(hashlib.sha256(thing).digest())
        elif id(thing) in self.seen and not isinstance(thing, tuple | frozenset):
            self.add(self.seen[id(thing)][0])
        else:
            if not isinstance(thing, tuple | frozenset):  # whether equal ones are shared is chance
                self.seen[id(thing)] = (len(self.seen), thing)
            for part in self._parts(thing):
                self.add(part)
            self.hash.update(b")")

    def _parts(self, thing: Any) -> list[Any]:
        if type(thing) in (list, tuple):
            return list(thing)
        if type(thing) in (dict, types.MappingProxyType):
            return [part for pair in thing.items() for part in pair]
        if isinstance(thing, set | frozenset):
            return sorted(thing, key=repr)
        if isinstance(thing, types.CodeType):
            self.code.append(thing)
            return [thing.co_code, thing.co_consts, thing.co_names]
        if isinstance(thing, types.ModuleType):
            file, own = getattr(thing, "__file__", None), self._note_module(vars(thing))
            if not own:
                self.installed.add(thing.__name__)
                return [thing.__name__, file and False]
            altered = self._altered(thing, set())
            return [thing.__name__, Path(own).read_bytes(), *altered]
        if isinstance(thing, _CACHED):
            return [thing.__wrapped__]
        if isinstance(thing, type | types.FunctionType):
            if self._is_users(thing):
                return self._definition(thing)
            made = "<locals>" in thing.__qualname__  # by a library, for some values
            return [thing.__module__, thing.__qualname__, *(_enclosed(thing) if made else ())]
        if isinstance(thing, property):
            return [thing.fget, thing.fset]
        if isinstance(thing, staticmethod | classmethod | functools.cached_property):
            return [getattr(thing, "__func__", None) or getattr(thing, "func", None)]
        if hasattr(thing, "untyped_storage"):  # a PyTorch tensor pickles its address
            return [thing.detach().cpu().double().numpy()]
        if _is_generator(thing):
            return []
        reduce = cloudpickle.Pickler.dispatch_table.get(type(thing))
        reduced = reduce(thing) if reduce else thing.__reduce_ex__(4)
        if not (
            isinstance(reduced, str) or isinstance(thing, enum.Enum) or self._is_users(type(thing))
        ):
            name = self._library_names(type(thing).__module__).get(id(thing))
            if name:  # a library's own object, such as `os.environ`, has a life of its own
                return [name]
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _definition(self, thing: Any) -> list[Any]:
        if isinstance(thing, type):
            own = {name: value for name, value in vars(thing).items() if name not in _UNCOUNTED}
            return [thing.__name__, thing.__bases__, own]
        self._note_module(thing.__globals__)
        used = [thing.__globals__[n] for n in _names_in(thing.__code__) if n in thing.__globals__]
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, used + _enclosed(thing)]

    def _altered(self, module: types.ModuleType, seen: set[object]) -> list[Any]:
        """What was assigned to a module's constants from outside, as by `config.DEPTH = 3`.

        An import in the bot's process would undo that, so such a module is sent as it is here.
        """
        names = vars(module)
        if (
            module in seen
            or not (file := self._note_module(names))
            or module.__name__ == "__main__"
        ):
            return []
        seen.add(module)
        found = [
            [name, now]
            for name, was in _constants(file).items()
            if type(now := names.get(name, was)) is not type(was) or now != was
            if not name.startswith("__")
        ]
        inner = [value for value in names.values() if isinstance(value, types.ModuleType)]
        found += [part for value in inner for part in self._altered(value, seen)]
        self.modules.update([module] if found else [])
        return found


def pack(bot: object) -> PackedBot:
    """A subclass of `Bot` or an instance of one, with all of the user's code that it calls."""
    try:
        digest, data = Digest(bot, os.getcwd()), io.BytesIO()
        registered = cloudpickle.list_registry_pickle_by_value()
        with contextlib.ExitStack() as stack:
            for module in [m for m in digest.modules if m.__name__ not in registered]:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            _Pickler(data).dump(bot)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
        name = getattr(bot, "__name__", type(bot).__name__)
        raise InputError(
            f"{name} cannot be sent to a process of its own: {error}. Open files, locks and the "
            "like belong in its `new_game`"
        ) from None
    path = list(dict.fromkeys([*_roots(digest.files), *map(os.path.abspath, sys.path)]))
    return PackedBot(bot, data.getvalue(), digest.text, os.getcwd(), path, digest)


def _roots(modules: dict[str, str]) -> list[str]:
    """The folders that these modules were imported from, whatever is on the path by now."""
    roots, files = [], dict[str, str]()
    for file, name in modules.items():
        if files.setdefault(name, file) != file:
            raise InputError(f"a bot uses two modules named {name}: {files[name]} and {file}")
        depth = name.count(".") + (Path(file).stem == "__init__")
        roots += list(map(str, Path(file).parents))[depth : depth + 1]
    return roots
