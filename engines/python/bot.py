"""A Hex Arena bot in plain Python. It plays every game, since it only picks from `legal`."""

import json
import random
import sys
from typing import Any


def choose(legal: list[str], view: dict[str, Any], limits: dict[str, str]) -> str:
    """Your logic goes here. `limits` has the words of `go`, such as {"time": "9800"}."""
    return random.choice(legal)


def main() -> None:
    legal: list[str] = []
    view: dict[str, Any] = {}
    for line in sys.stdin:
        word, _, rest = line.strip().partition(" ")
        words = rest.split()
        if word == "hai":
            print("id name Python starter\nwants view legal\nhaiok", flush=True)
        elif word == "newgame":
            random.seed(int(words[words.index("seed") + 1]))
        elif word == "isready":
            print("readyok", flush=True)
        elif word == "view":
            view = json.loads(rest)
        elif word == "legal":
            legal = words
        elif word == "go":
            print("bestmove", choose(legal, view, dict(zip(words[::2], words[1::2]))), flush=True)
        elif word == "quit":
            return


if __name__ == "__main__":
    main()
