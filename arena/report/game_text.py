"""One game, in words."""

import shlex
from collections import Counter
from collections.abc import Sequence

from arena.games.registry import NO_REASON
from arena.referee.jobs import Forfeit
from arena.results.printable import printable
from arena.results.reader import Reader, StoredGame
from arena.results.replay import Ply
from arena.rules.game import TIMEOUT, Game, State
from arena.rules.grid_drawing import in_words
from arena.rules.outcome import Outcome


def score_text(score: float) -> str:
    return f"{score:z.0f}" if score == round(score) else f"{score:.6g}"


def ply_line(number: int, ply: Ply, move: str, names: Sequence[str]) -> str:
    how = f"{ply.think_ms:.1f} ms" if ply.source == "engine" else ply.source
    how += f", try {ply.retries + 1}" if ply.retries else ""
    return f"{number:4}. {names[ply.seat]} (seat {ply.seat}): {move}  [{how}]  {ply.info}".rstrip()


def position(state: State, seat: int | None = None) -> str:
    scores = state.scores() if seat is None else state.view(seat)["scores"]
    return state.diagram(seat) + (f"\nscores by seat: {scores}" if any(scores) else "")


def outcome_lines(outcome: Outcome, names: Sequence[str]) -> list[str]:
    lines = ["result:" if outcome.reason == NO_REASON else f"result: {outcome.reason}"]
    for seat in sorted(range(len(names)), key=outcome.ranks.__getitem__):
        score = f", score {score_text(outcome.scores[seat])}" if any(outcome.scores) else ""
        lines.append(f"  rank {outcome.ranks[seat]}: {names[seat]} (seat {seat}){score}")
    return lines


def evidence_lines(traffic: str, stderr: str) -> list[str]:
    lines = []
    for title, text in (("last lines (> to the engine, < from it)", traffic), ("stderr", stderr)):
        if text.strip():
            lines += [f"  {title}:", *(f"    {line}" for line in text.splitlines())]
    return lines


def forfeit_lines(forfeit: Forfeit, names: Sequence[str]) -> list[str]:
    times = {"limit": forfeit.limit_s, "taken": forfeit.taken_s, "CPU time": forfeit.cpu_s}
    facts = "".join(f", {word} {s:.3f} s" for word, s in times.items() if s is not None)
    return [
        f"forfeit by {names[forfeit.seat]} (seat {forfeit.seat}): {forfeit.kind} at ply "
        f"{forfeit.ply}{facts}",
        f"  {forfeit.detail}",
        *evidence_lines(forfeit.traffic, forfeit.stderr),
    ]


def debug_line(reader: Reader, game: StoredGame, forfeit: Forfeit, folder: str) -> list[str]:
    """The command that writes what led up to a forfeit, if there is one."""
    name = game.seats[forfeit.seat].engine
    if any(e.name == name and e.settings.protocol != "hai" for e in reader.manifest.engines):
        return []
    words = [folder, reader.game_id(game.number), "--ply", str(forfeit.ply), "--stdin"]
    return [f"  for a debugger: arena replay {shlex.join(words)} > input.txt"]


def ending_lines(reader: Reader, game: StoredGame, folder: str) -> list[str]:
    lines = outcome_lines(game.outcome(), game.names())
    for forfeit in reader.forfeits(game.number):
        lines += forfeit_lines(forfeit, game.names()) + debug_line(reader, game, forfeit, folder)
    return lines


def ending_sentence(
    state: State, outcome: Outcome, forfeits: Sequence[Forfeit], names: Sequence[str]
) -> str:
    """How a game ended. `outcome` is the state's own, unless there were forfeits."""
    drawing, sides = state.game.drawing, state.game.sides
    # An engine that has several seats is told apart by them.
    shown = [f"{n} (seat {seat})" if names.count(n) > 1 else n for seat, n in enumerate(names)]
    if not forfeits and drawing is not None and (sentence := drawing.ending(state, shown)):
        return str(sentence)
    first = [name for name, rank in zip(shown, outcome.ranks) if rank == 1]
    scores = list(map(score_text, outcome.scores))
    if state.game.payoffs is not None:  # then the aim is the score, and not the place
        gains = in_words([f"{name} scored {score}" for name, score in zip(shown, scores)])
        result = gains if max(sides) else f"The score is {scores[0]}"
    elif max(sides) == 0:
        result = f"The goal was {'met' if first else 'missed'}"
    elif len({side for side, rank in zip(sides, outcome.ranks) if rank == 1}) > 1:
        everyone = len(first) == len(names)
        result = "It is a draw" if everyone else f"{' and '.join(first)} share first place"
    else:
        result = f"{' and '.join(first)} won"
    faults = [
        f"{shown[f.seat]} " + ("resigned" if f.kind == "resign" else f"forfeited ({f.kind})")
        for f in forfeits
    ]
    why = "" if outcome.reason == NO_REASON else f" ({outcome.reason})"
    return f"{result}, after {' and '.join(faults)}." if faults else f"{result}{why}."


def seats_in_turn(game: Game) -> list[int]:
    """The seats from the first to move, which in OpenSpiel's chess is seat 1."""
    first = game.start("").to_move if game.seat_names else 0
    return [(first + turn) % game.players for turn in range(game.players)]


def is_seen(state: State, move: int, seat: int) -> bool:
    """Whether a seat sees the whole of a move that is about to be made."""
    own_or_timeout = seat == state.to_move or move == TIMEOUT
    return own_or_timeout or state.seen_as(move, seat) == state.game.text(move)


def told(state: State, move: int, seat: int) -> list[tuple[int, str]]:
    """The moves that a seat learns of when this one is made, each with its mover and its name."""
    text, whole = state.game.text(move), is_seen(state, move, seat)
    seen = move_name(state, text) if whole else state.seen_as(move, seat)
    earlier = [(maker, name) for maker, _, name in state.unveiled(move) if maker != seat]
    return earlier if seen is None else [*earlier, (state.to_move, seen)]


def named_moves(state: State) -> dict[str, int]:
    """Each legal move, by a name that no other has."""
    names = {move: printable(" ".join(state.move_name(move).split())) for move in state.legal()}
    uses, text = Counter(names.values()), state.game.text
    return {n if n and uses[n] == 1 else f"{n} #{text(move)}": move for move, n in names.items()}


def move_name(state: State, text: str) -> str:
    """What people call a stored move that is about to be made."""
    return text if text == "timeout" else state.move_name(state.game.read_move(text))
