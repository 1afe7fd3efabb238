VERSION = "1.0.0"


def is_compiled() -> bool:
    """Whether this copy's rules and search were compiled by mypyc."""
    from arena.rules import game

    return not game.__file__.endswith(".py")
