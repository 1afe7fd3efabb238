"""Pathfinder: each seat lays out a course, and walks the other's by the longest trail it can."""

from arena.games.pathfinder.game import SPEC

__all__ = ["SPEC"]
