"""An engine's `info` line, as columns."""

import contextlib
import json
import math
import re
from collections.abc import Iterator

from arena.protocol.requests import MAX_NOTE

COUNTS = ("depth", "seldepth", "nodes", "nps", "time")
_MAX_FIGURES = 500  # characters

InfoValue = int | float | str


def _number(word: str) -> float | None:
    try:
        number = float(word)
    except ValueError:
        return None
    return number if math.isfinite(number) and abs(number) < 2**62 else None


def stored_part(text: str) -> str:
    """As much as is kept of what follows `info`: the start of its figures, and of its note."""
    if len(text) <= _MAX_FIGURES:
        return text
    figures, *note = re.split(r"(?i)(?:^|\s)string\s+", text, maxsplit=1)
    return figures[: _MAX_FIGURES + 1] + "".join(f" string {rest[:MAX_NOTE]}" for rest in note)


def parse_info(text: str) -> dict[str, InfoValue]:
    """The known fields of what follows `info`. Whatever makes no sense is left out.

    >>> parse_info("depth 4 score cp 31 pv e7 f6")
    {'depth': 4, 'score': 31.0, 'pv': 'e7 f6'}
    """
    fields: dict[str, InfoValue] = {}
    words = text.split()
    for place, word in enumerate(words):
        key, rest = word.lower(), words[place + 1 : place + 3]
        if key in ("pv", "string"):
            fields[key] = " ".join(words[place + 1 :])
            break
        if key == "score" and rest[:1] in (["cp"], ["mate"]):
            key, rest = ("mate" if rest[0] == "mate" else key), rest[1:]
        elif key != "score" and key not in COUNTS:
            continue
        number = _number(rest[0]) if rest else None
        if number is not None:
            fields[key] = number if key == "score" else int(number)
    return fields


def _own_pairs(words: list[str]) -> Iterator[tuple[str, int]]:
    """Each key that `parse_info` does not know, with the place of its value."""
    places = (n for n, word in enumerate(words) if word not in ("cp", "lowerbound", "upperbound"))
    for place in places:
        key = words[place].lower()
        if key in ("pv", "string"):
            break
        value = next(places, 0) if key.isidentifier() else 0
        if value and key not in ("score", "mate", *COUNTS):
            yield key, value


def _own_value(word: str) -> float | str:
    if word[0] == '"' and ("\\" in word or word == '""'):
        with contextlib.suppress(ValueError):
            # JSON can spell half a character, which no file can hold.
            return str(json.loads(word)).encode("utf-8", "replace").decode()
    number = _number(word)
    return word if number is None else number


def own_fields(text: str) -> dict[str, float | str]:
    r"""The pairs that `parse_info` does not know. A value is one word, or a JSON string in one.

    >>> own_fields(r'depth 4 entropy 0.7 phase late model "big\u0020one" pv e7 f6')
    {'entropy': 0.7, 'phase': 'late', 'model': 'big one'}
    """
    words = text.split()
    return {key: _own_value(words[place]) for key, place in _own_pairs(words)}


def with_earlier_tries(text: str, earlier: str) -> str:
    """A try's report, with the bot's own numbers from the turn's earlier tries added to it.

    >>> with_earlier_tries("tokens 70 depth 2 string Now b2", "depth 9 tokens 100 cost 0.5")
    'cost 0.5 tokens 170 depth 2 string Now b2'
    """
    owed = {key: value for key, value in own_fields(earlier).items() if isinstance(value, float)}
    words = text.split()
    for key, place in dict(_own_pairs(words)).items():
        if (number := _number(words[place])) is not None and key in owed:
            words[place] = f"{number + owed.pop(key):.15g}"
    return " ".join([*(f"{key} {value:.15g}" for key, value in owed.items()), *words])


def about_move(lines: list[str], move: str) -> str:
    """Of what followed each `info` of one turn, the last and fullest report on the move played.

    >>> about_move(["multipv 1 score 5 pv a1", "multipv 2 score -9 pv b2", "string done"], "a1")
    'multipv 1 score 5 pv a1'
    """
    best, best_worth = "", -1
    for line in reversed(lines):
        said = line.lower().partition(" string ")[0].split()
        after = dict(zip(said, said[1:]))
        words = line.split()
        if said[:1] == ["string"] or not said:
            worth = 1
        elif "pv" in after and after["pv"] != move.lower():
            # Its score is another move's. The depth and the counts still describe the search.
            worth, words = (
                2,
                words[: min(said.index(key) for key in ("score", "pv") if key in said)],
            )
        elif "pv" not in after and after.get("multipv", "1") != "1":
            worth, words = 0, []
        else:
            worth = 4 if "score" in after else 2 if "currmove" in after else 3
        if worth > best_worth:
            best, best_worth = " ".join(words), worth
        if worth == 4:
            break
    return best
