"""The errors that users are meant to see, without a traceback."""


class ArenaError(Exception):
    """Something failed, and the message says what."""


class InputError(ArenaError, ValueError):
    """A file, an option or a command is wrong."""


class MalformedMoveError(InputError):
    """The text is not a move in this game's notation."""


class IllegalMoveError(InputError):
    """The move is well formed, but cannot be played now."""


def nearest(word: str, known: list[str]) -> str:
    """A hint to append to a message about an unknown `word`, or an empty string."""
    import difflib

    close = difflib.get_close_matches(word, known, n=1, cutoff=0.5)
    return f" (did you mean '{close[0]}'?)" if close else ""
