from typing import Annotated

import typer

from arena.bots.builtin import BUILT_IN
from arena.errors import unknown


def engine(name: Annotated[str, typer.Argument(metavar="NAME", help=", ".join(BUILT_IN))]) -> None:
    """Run a built-in bot on stdin and stdout.

    \b
    Example:
      echo "hai 1" | arena engine mcts
    """
    if name.lower() not in BUILT_IN:
        raise unknown("built-in bot", name, list(BUILT_IN))
    BUILT_IN[name.lower()]().run()
