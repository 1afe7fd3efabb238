"""Plays a bot's part of a transcript, and fails if it is sent anything else: actor.py FILE."""

import sys
from pathlib import Path

for line in Path(sys.argv[1]).read_text().splitlines():
    if line.startswith("< "):
        print(line[2:], flush=True)
    elif line.startswith("> ") and (heard := sys.stdin.readline()) != line[2:] + "\n":
        sys.exit(f"expected {line[2:]!r}, and got {heard!r}")
Path("curtain.txt").write_text("the end")
