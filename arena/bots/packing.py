"""Sends a `Bot` that was defined anywhere, a notebook included, to a process of its own."""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
import sysconfig
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from arena.bots.kit import PACKED_FILE
from arena.errors import InputError

_LIBRARIES = {*(sysconfig.get_path(key) for key in ("stdlib", "purelib", "platlib"))}
_LIBRARIES.add(str(Path(__file__).parents[1]))
_UNCOUNTED = {
    "__module__",
    "__doc__",
    "__dict__",
    "__weakref__",
    "__firstlineno__",
    "_abc_impl",
    "__slotnames__",
}


class PackedBot(NamedTuple):
    data: bytes
    digest: str  # of its code and its values, and the same in every interpreter


@functools.cache
def _is_users_file(path: str) -> bool:
    installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)
    return not (installed or any(map(Path(path).is_relative_to, _LIBRARIES)))


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)


class _Digest:
    """A pickle cannot serve, since it holds random ids, and the names of a notebook's cells."""

    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.seen: dict[int, tuple[int, object]] = {}  # it keeps each alive, so ids stay unique
        self.modules: set[types.ModuleType] = set()  # the user's own, that define what was met

    def _is_users(self, thing: Any) -> bool:
        name = getattr(thing, "__module__", None)
        module = sys.modules.get(name or "")
        file = getattr(module, "__file__", None)
        if module and name != "__main__" and file and _is_users_file(file):
            self.modules.add(module)
        return module is None or name == "__main__" or module in self.modules

    def add(self, thing: Any) -> None:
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
            return [thing.co_code, thing.co_consts, thing.co_names]
        if isinstance(thing, types.ModuleType):
            file = getattr(thing, "__file__", None)
            return [thing.__name__, file and _is_users_file(file) and Path(file).read_bytes()]
        if isinstance(thing, type | types.FunctionType):
            return (
                self._definition(thing)
                if self._is_users(thing)
                else [thing.__module__, thing.__qualname__]
            )
        if isinstance(thing, property):
            return [thing.fget, thing.fset]
        if isinstance(thing, staticmethod | classmethod | functools.cached_property):
            return [getattr(thing, "__func__", None) or getattr(thing, "func", None)]
        if hasattr(thing, "untyped_storage"):  # a PyTorch tensor pickles its address
            return [thing.detach().cpu().double().numpy()]
        reduce = cloudpickle.Pickler.dispatch_table.get(type(thing))
        reduced = reduce(thing) if reduce else thing.__reduce_ex__(4)
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]

    def _definition(self, thing: Any) -> list[Any]:
        if isinstance(thing, type):
            own = {name: value for name, value in vars(thing).items() if name not in _UNCOUNTED}
            return [thing.__name__, thing.__bases__, own]
        used = [thing.__globals__[n] for n in _names_in(thing.__code__) if n in thing.__globals__]
        for cell in thing.__closure__ or ():
            with contextlib.suppress(ValueError):  # an empty one
                used.append(cell.cell_contents)
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, used]


def pack(bot: object) -> PackedBot:
    """A subclass of `Bot` or an instance of one, with all of the user's code that it calls."""
    digest = _Digest()
    try:
        digest.add(bot)
        registered = cloudpickle.list_registry_pickle_by_value()
        with contextlib.ExitStack() as stack:
            for module in [m for m in digest.modules if m.__name__ not in registered]:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            data = cloudpickle.dumps(bot)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
        name = getattr(bot, "__name__", type(bot).__name__)
        raise InputError(
            f"{name} cannot be sent to a process of its own: {error}. Open files, locks and the "
            "like belong in its `new_game`"
        ) from None
    surroundings = (os.getcwd(), list(map(os.path.abspath, sys.path)))
    return PackedBot(pickle.dumps(surroundings) + data, digest.hash.hexdigest()[:20])


def unpack() -> Any:
    """In the bot's own process. It gets the folder and the modules that its author had."""
    with open(PACKED_FILE, "rb") as file:
        folder, path = pickle.load(file)
        sys.path += [place for place in path if place not in sys.path]
        with contextlib.suppress(OSError):
            os.chdir(folder)
        bot = pickle.load(file)
    return bot() if isinstance(bot, type) else bot
