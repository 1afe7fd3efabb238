"""A small Hex engine that speaks GTP. It keeps its own board, so a wrong `play` shows.

Arguments: `swap` takes the swap, `resign` resigns, `chatty` talks, `quirky` has MoHex's
two-argument `time_left` and no `time_settings`. The last is a file stem to log commands to.
"""

import sys

size, stones, may_swap = 13, {}, False
COMMANDS = ["name", "version", "list_commands", "boardsize", "clear_board", "play", "genmove"]
COMMANDS += ["time_left", "param_game", "param_search", "quit"]
COMMANDS += [] if "quirky" in sys.argv else ["time_settings"]

COMMANDS += ["param_mohex"] if "quirky" in sys.argv else []

for line in sys.stdin:
    with open(f"{sys.argv[-1]}.txt", "a") as log:
        log.write(line)
    word, *rest = line.split()
    reply = "= "
    if word not in COMMANDS:
        reply = "? unknown command"
    elif word == "name":
        reply += "Tiny"
    elif word == "list_commands":
        reply += "\n".join(COMMANDS)
    elif word == "param_mohex":
        reply += "\n[bool] use_time_management 0"
    elif word == "boardsize":
        size = int(rest[0])
    elif word == "clear_board":
        stones = {}
    elif word == "param_game":
        may_swap = rest == ["allow_swap", "1"]
    elif word == "time_left" and len(rest) != (2 if "quirky" in sys.argv else 3):
        reply = "? wrong number of arguments"
    elif word == "play":
        reply = "? cell occupied" if rest[1] in stones else reply
        stones[rest[1]] = rest[0]
    elif word == "genmove" and "resign" in sys.argv:
        reply += "resign"
    elif word == "genmove" and "swap" in sys.argv and may_swap and list(stones.values()) == ["b"]:
        reply += "swap-pieces"  # like MoHex, it leaves its board alone
    elif word == "genmove":
        cells = [f"{chr(97 + q)}{r + 1}" for r in range(size) for q in reversed(range(size))]
        cell = next(cell for cell in cells if cell not in stones)
        stones[cell] = rest[0]
        reply += cell.upper()
    if "chatty" in sys.argv:
        print("=== thinking ===\n?!\n", flush=True)
    print(reply + "\n", flush=True)
    if word == "quit":
        break
