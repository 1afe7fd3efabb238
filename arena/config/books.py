"""Reads an opening book: a line of moves for each opening, or Hex games in SGF."""

import re
from collections.abc import Iterator
from pathlib import Path

from sgfmill import sgf_grammar  # type: ignore[import-untyped]

from arena.config.document import read_text
from arena.errors import InputError
from arena.rules.game import Game

MAX_BOOK_BYTES = 10_000_000
SHIPPED = Path(__file__).parents[1] / "books"


def find_book(word: str, base: Path) -> Path:
    """A path from `base`, or else the name of a book that comes with the arena."""
    path, shipped = base / Path(word).expanduser(), SHIPPED / f"{word}.txt"
    is_name = word.replace("-", "").isalnum()
    return shipped if is_name and not path.exists() and shipped.exists() else path


def _sgf_games(text: str, game: Game) -> Iterator[tuple[str, list[str]]]:
    """The main line of each game. Black is seat 0."""
    if game.id != "bridge":
        raise InputError(f"SGF holds games of Hex, not of {game.id}")
    try:
        trees = sgf_grammar.parse_sgf_collection(text.encode())
    except ValueError as error:
        raise InputError(f"with its games counted from 0, is not valid SGF: {error}") from None
    size = str(game.options["size"])
    for count, tree in enumerate(trees, 1):
        moves = []
        nodes = sgf_grammar.main_sequence_iter(tree)
        for key, values in (item for node in nodes for item in node.items()):
            word = values[0].decode().strip().lower()
            if key == "SZ" and {*word.split(":")} != {size}:
                raise InputError(f"game {count} has size {word:.20}, and ours is {size}")
            if key in ("AB", "AW"):
                raise InputError(
                    f"game {count} sets stones up with {key}, and an opening takes moves"
                )
            # After `swap-sides` the players change colours, and the board goes on as it was.
            if key in ("B", "W") and word not in ("resign", "forfeit", "swap-sides"):
                by_letters = re.fullmatch("[a-z]{2}", word)  # as Little Golem names a row
                moves.append(f"{word[0]}{ord(word[1]) - 96}" if by_letters else word)
        yield f"game {count}", moves


def _lines(text: str) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(text.split("\n"), 1):
        yield f"line {number}", [word.strip(",;") for word in line.partition("#")[0].split()]


def read_book(path: Path, game: Game, plies: int | None = None) -> list[str]:
    """The openings, each cut to `plies` moves if that is given."""
    if game.hidden:
        raise InputError(
            f"the legal moves of {game.id} depend on the deal, so it takes no openings file; "
            "use 'openings: {random: N}'"
        )
    text, start, openings = read_text(path, MAX_BOOK_BYTES), game.start(""), []
    lines = _sgf_games(text, game) if re.match(r"\s*\(\s*;", text) else _lines(text)
    try:
        for place, words in lines:
            state = start.copy()
            try:
                moves = [game.text(state.play(word)) for word in [*filter(None, words)][:plies]]
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            if state.outcome is not None:
                raise InputError(f"{place}: this opening ends the game; 'plies: N' cuts it short")
            openings += [" ".join(moves)] if moves else []
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    if not openings:
        raise InputError(f"{path} has no openings")
    return list(dict.fromkeys(openings)) if plies else openings  # many games begin alike
