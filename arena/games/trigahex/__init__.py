"""Trigahex: lay triangles edge to matching edge, and close a hexagon of your own."""

from arena.games.trigahex.game import SPEC as SPEC
