"""Puts off loading a heavy library until it is used, so that a short command does not wait for
it."""

from importlib import import_module
from typing import Any


class Lazy:
    """Stands in for a module. Import the real one under `TYPE_CHECKING`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        value = getattr(import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value
