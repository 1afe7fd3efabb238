"""Shares a page's room out, so that no engine, version or kind of game crowds out another."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

from arena.report.pages.reading import Reading

T = TypeVar("T")


def in_turns(queues: Iterable[Iterable[T]]) -> Iterator[T]:
    """One of each, round and round. An iterator that is given twice has two turns."""
    waiting = deque(map(iter, queues))
    while waiting:
        queue = waiting.popleft()
        for item in queue:
            yield item
            waiting.append(queue)
            break


def unique(items: Iterable[T]) -> Iterator[T]:
    seen: set[T] = set()
    for item in items:
        if item not in seen:
            seen.add(item)
            yield item


def shared_games(reading: Reading, names: Collection[str], label: str | None) -> Iterator[int]:
    """The numbers of these engines' games, such that any first part of them serves every engine.

    Each engine's labels take turns, losses first and the newest first. Present versions have three
    turns for each turn of the older ones.
    """
    labels = reading.run.labels

    def own(start: int, name: str) -> Iterator[int]:
        batches = [batch for batch in reading.games.get(name, []) if label in (None, batch.label)]
        batches.sort(key=lambda s: (not s.lost, (labels.index(s.label) - start) % len(labels)))
        yield from in_turns(batch.numbers for batch in batches)

    queues = {name: own(start, name) for start, name in enumerate(reversed(list(names)))}
    present = in_turns(queue for name, queue in queues.items() if name in reading.present)
    older = in_turns(queue for name, queue in queues.items() if name not in reading.present)
    return unique(in_turns([present, present, present, older]))
