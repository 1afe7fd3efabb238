"""The errors that users are meant to see, without a traceback."""


class ArenaError(Exception):
    """Something failed, and the message says what."""


class InputError(ArenaError, ValueError):
    """A file, an option or a command is wrong. `field` is the key at fault, where one is known."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class MalformedMoveError(InputError):
    """The text is not a move in this game's notation."""


class IllegalMoveError(InputError):
    """The move is well formed, but cannot be played now."""


class DealError(ArenaError):
    """A game's own code failed in this deal, which no player is to blame for. A run drops the deal
    and goes on."""


def nearest(word: str, known: list[str]) -> str:
    """A hint to append to a message about an unknown `word`, or an empty string."""
    import difflib

    close = difflib.get_close_matches(word, known, n=1, cutoff=0.5)
    return f" (did you mean '{close[0]}'?)" if close else ""


def unknown(what: str, word: str, known: list[str]) -> InputError:
    """The error for a name that is not among the known ones."""
    listed = ", ".join(known[:30]) + (" and more" if known[30:] else "")
    return InputError(f"there is no {what} {word!r:.60}{nearest(word, known)}; there are: {listed}")


def missing_extra(purpose: str, extra: str) -> InputError:
    return InputError(
        f"{purpose} needs the extra '{extra}'. In the project's folder, run: "
        f"pip install '.[{extra}]'"
    )
