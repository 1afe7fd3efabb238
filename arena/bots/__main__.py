"""How the referee starts a built-in bot, or one that was packed by `arena.run`."""

import sys

from arena.bots.builtin import BUILT_IN

if sys.argv[1] == "packed":
    from arena.bots.packing import unpack

    unpack().run()
else:
    BUILT_IN[sys.argv[1]]().run()
