VERSION = "1.3.0"


def is_compiled() -> bool:
    """Whether this copy's rules and search were compiled by mypyc."""
    from arena.rules import game  # not at the top, since every bot's start loads this module

    return not game.__file__.endswith(".py")
