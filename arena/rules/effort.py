"""How much a search of `expert` may do, and what it answers."""

import time
from collections.abc import Callable
from typing import Final

_ASK_EVERY_S: Final = 0.005


class Advice:
    def __init__(self, line: list[int], score: float) -> None:
        self.line = line  # the best move, and the play that is expected after it
        self.score = score  # the points that the mover expects, from 0 to 1


class Effort:
    """Limits of nodes and seconds, where 0 is none. A node is about one simulation's work.

    Without `seconds` the clock decides nothing, so that a search repeats exactly.
    """

    def __init__(self, nodes: float, seconds: float, stopped: Callable[[], bool]) -> None:
        self.node_limit = nodes
        self.seconds = seconds
        self.stopped = stopped
        self.started: float = time.monotonic()
        self.next_question: float = self.started + _ASK_EVERY_S
        self.next_look: float = 0.0
        self.nodes: float = 0.0
        self.used: float = 0.0  # the share of the nearer limit

    def spend(self, nodes: float) -> bool:
        """Count some work, and say whether more may follow."""
        self.nodes += nodes
        if self.nodes >= self.next_look:
            self.next_look = self.nodes + 1.0
            now = time.monotonic()
            if self.node_limit:
                self.used = max(self.used, self.nodes / self.node_limit)
            if self.seconds:
                self.used = max(self.used, (now - self.started) / self.seconds)
            if now >= self.next_question:
                self.next_question = now + _ASK_EVERY_S
                if self.stopped():
                    self.used = 1.0
        return self.used < 1.0

    def is_decided(self, lead: float) -> bool:
        """Whether a lead of so many visits would hardly be caught in the nodes that are left."""
        return self.used > 0.1 and lead > 0.7 * self.nodes * (1.0 - self.used) / self.used
