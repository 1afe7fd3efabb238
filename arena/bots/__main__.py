"""How the referee starts a built-in bot."""

import sys

from arena.bots.builtin import BUILT_IN

BUILT_IN[sys.argv[1]]().run()
