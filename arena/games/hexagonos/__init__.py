"""Hexágonos: lay tiles so that their colours meet, and score the dots on both sides."""

from arena.games.hexagonos.game import SPEC as SPEC
