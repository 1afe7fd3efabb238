"""`arena.load` and `arena.Run`: stored results as Python users get them, with plots and replays."""

from arena.analysis.pool import load as load
from arena.analysis.run import Run as Run
