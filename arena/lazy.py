"""Stand-ins for heavy libraries, which load on first use so that a short command does not wait.

A module that names their types in its signatures needs `from __future__ import annotations`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["Lazy", "charset_normalizer", "np", "pd", "rustworkx", "yaml"]


class Lazy:
    """Stands in for a module. Import the real one under `TYPE_CHECKING`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        value = getattr(import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value


if TYPE_CHECKING:
    import charset_normalizer
    import numpy as np
    import pandas as pd
    import rustworkx
    import yaml
else:
    charset_normalizer = Lazy("charset_normalizer")
    np = Lazy("numpy")
    pd = Lazy("pandas")
    rustworkx = Lazy("rustworkx")
    yaml = Lazy("yaml")
