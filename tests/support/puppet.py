"""A bot that misbehaves to order: puppet.py [FAULT] [key=value ...].

at=N      the fault comes at its Nth `go` of a game (1)
times=N   and only so many times in all, counted in the file `tally`
pick=     random, first or last
log=PATH  append every line that it is sent to PATH.PID
pids=PATH append its own and its children's process ids
think=S   sleep before each move
echo=S    repeat each `bestmove` so much later
always=M  play this move, whatever is legal
info=TEXT report this before each answer
ask=TEXT  send these questions, parted by `;`, at its Nth `go`, and read their answers
many=N    each so many times; a `#` in one counts up
learn=S   use so much CPU time at `gameover`, then count it in the file `tally`
"""

import contextlib
import os
import random
import select
import signal
import subprocess
import sys
import time

SETTINGS = dict(word.split("=", 1) for word in sys.argv[1:] if "=" in word)
FAULT = next((word for word in sys.argv[1:] if "=" not in word), "")
SECONDS = float(SETTINGS.get("seconds", 0))


def note(key, text, suffix=""):
    if key in SETTINGS:
        # The suffix keeps the arena from taking the file for a part of the program.
        with open(f"{SETTINGS[key]}.{suffix or 'txt'}", "a") as file:
            file.write(text)


def say(data):
    data = data if isinstance(data, bytes) else data.encode() + b"\n"
    sys.stdout.buffer.write(data)
    if FAULT != "noflush":
        sys.stdout.buffer.flush()


def count():
    """How often this has been asked, by all processes."""
    note("tally", "x")
    return os.path.getsize(f"{SETTINGS['tally']}.txt")


def due():
    return "times" not in SETTINGS or count() <= int(SETTINGS["times"])


def misbehave(move):
    """Returns whether the move is still to be sent."""
    if FAULT == "crash":
        print("Traceback: the puppet fell over", file=sys.stderr, flush=True)
        os._exit(3)
    elif FAULT == "segfault":
        os.kill(os.getpid(), signal.SIGSEGV)
    elif FAULT == "hang":
        time.sleep(600)
    elif FAULT == "slow":
        time.sleep(SECONDS)
    elif FAULT == "await-stop":
        select.select([0], [], [], 60)
    elif FAULT in ("illegal", "resign", "timeout"):
        say(f"bestmove {'zz99' if FAULT == 'illegal' else FAULT}")
        return False
    elif FAULT == "unavailable":
        say("unavailable 429: slow down")
        return False
    elif FAULT == "twice":
        say(f"bestmove {move}\nbestmove {move}")
        return False
    elif FAULT == "halves":
        say(b"bestm")
        sys.stderr.write("x" * 2**20)
        sys.stderr.flush()
        say(f"ove {move}")
        return False
    elif FAULT in ("endless-line", "endless-info"):
        while True:
            say(b"x" * 65536 if FAULT == "endless-line" else b"info depth 1\n" * 1000)
    elif FAULT == "flood":
        while True:
            say(b"try 0\n" * 1000)
    elif FAULT == "mutter":
        print("hmm", file=sys.stderr, flush=True)
    elif FAULT == "ask-late":
        say(f"bestmove {move}\ntry 0")
        return False
    elif FAULT == "prose":
        say(f"bestmove I think the best move is {move}.")
        return False
    elif FAULT == "hog":
        hoard = [os.urandom(1) * 2**20 for _ in range(300)]
        time.sleep(len(hoard))
    return True


def ask():
    if FAULT == "ask-after-stop":
        select.select([0], [], [], 60)
    questions = SETTINGS["ask"].split(";") * int(SETTINGS.get("many", 1))
    say("\n".join(text.replace("#", str(number)) for number, text in enumerate(questions)))
    while FAULT == "spin":
        pass
    for _ in questions:
        while (line := sys.stdin.readline()) == "stop\n":
            pass
        note("log", line, str(os.getpid()))


def greet():
    if FAULT == "bad-start" and ("after" not in SETTINGS or count() > int(SETTINGS["after"])):
        sys.exit("libpuppet.so: cannot open shared object file")
    if FAULT == "slow-start":
        time.sleep(SECONDS)
    if FAULT == "messy":
        say(b"Welcome \xff\xfe to PUPPET\r\n\r\n")
    say("option name Depth type spin default 3 min 1 max 9")
    say("option name Opening Book type check default false")
    say("option name Style type combo default Calm var Calm var Very Wild")
    for key in ("games", "wants"):
        if key in SETTINGS:
            say(f"{key} {SETTINGS[key].replace(',', ' ')}")
    say(b"id name Puppet\r\nHAIOK \r\n" if FAULT == "messy" else "id name Puppet\nhaiok")


def main():
    note("pids", f"{os.getpid()}\n")
    if FAULT == "stubborn":
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        note("pids", f"{subprocess.Popen(['sleep', '600']).pid}\n")
    legal, turns = ["a1"], 0
    for line in sys.stdin:
        note("log", line, str(os.getpid()))
        word, *rest = line.split() or [""]
        if word == "hai":
            greet()
        elif word == "newgame":
            random.seed(int(rest[rest.index("seed") + 1]))
            turns = 0
        elif word == "isready":
            say("unavailable 401: no such key\nreadyok" if FAULT == "no-key" else "readyok")
            if FAULT == "deaf":
                time.sleep(600)
        elif word == "legal":
            legal = rest
        elif word == "go":
            turns += 1
            time.sleep(float(SETTINGS.get("think", 0)))
            move = {"first": legal[0], "last": legal[-1]}.get(SETTINGS.get("pick"))
            move = move or random.choice(legal)
            move = SETTINGS.get("always", move)
            if "ask" in SETTINGS and turns == int(SETTINGS.get("at", 1)):
                ask()
            if "info" in SETTINGS:
                say(f"info {SETTINGS['info']}")
            if FAULT == "multipv":
                say(f"info multipv 1 score cp 50 pv {move}\ninfo multipv 2 score cp -9 pv z9")
            if FAULT == "glued":
                say(b"thinking... ")
            if FAULT == "messy":
                say(f"info depth 2 score cp -31\r\nnoise\r\n  BestMove \t{move.upper()}  \r")
            elif turns != int(SETTINGS.get("at", 1)) or not due() or misbehave(move):
                say(f"bestmove {move}")
            if "echo" in SETTINGS:
                time.sleep(float(SETTINGS["echo"]))
                say(f"bestmove {move}")
        elif word == "gameover" and "learn" in SETTINGS:
            until = time.process_time() + float(SETTINGS["learn"])
            while time.process_time() < until:
                pass
            count()
        elif FAULT != "stubborn" and word == ("gameover" if FAULT == "one-game" else "quit"):
            return
    if FAULT == "stubborn":
        time.sleep(600)


with contextlib.suppress(BrokenPipeError):
    main()
