"""An engine's `info` line, as columns."""

import math

COUNTS = ("depth", "seldepth", "nodes", "nps", "time")

InfoValue = int | float | str


def _number(word: str) -> float | None:
    try:
        number = float(word)
    except ValueError:
        return None
    return number if math.isfinite(number) and abs(number) < 2**62 else None


def parse_info(text: str) -> dict[str, InfoValue]:
    """The known fields of what follows `info`. Whatever makes no sense is left out.

    >>> parse_info("depth 4 score cp 31 pv e7 f6")
    {'depth': 4, 'score': 31.0, 'pv': 'e7 f6'}
    """
    fields: dict[str, InfoValue] = {}
    words = text.split()
    for place, word in enumerate(words):
        key, rest = word.lower(), words[place + 1 :]
        if key in ("pv", "string"):
            fields[key] = " ".join(rest)
            break
        if key == "score" and rest[:1] in (["cp"], ["mate"]):
            key, rest = ("mate" if rest[0] == "mate" else key), rest[1:]
        elif key != "score" and key not in COUNTS:
            continue
        number = _number(rest[0]) if rest else None
        if number is not None:
            fields[key] = number if key == "score" else int(number)
    return fields
