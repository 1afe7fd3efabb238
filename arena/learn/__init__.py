"""Environments for training agents: PettingZoo's, Gymnasium's, and a batched one of our own."""

from typing import TYPE_CHECKING, Any

from arena.errors import InputError, missing_extra
from arena.games.registry import load_game
from arena.learn.batch import BatchEnv

if TYPE_CHECKING:
    from arena.learn.multi_agent import MultiAgentEnv
    from arena.learn.solo import Opponent, SoloEnv


def env(
    game: str, players: int = 2, render_mode: str | None = None, **options: Any
) -> "MultiAgentEnv":
    """A PettingZoo AEC environment, with an agent for each seat."""
    try:
        from arena.learn.multi_agent import MultiAgentEnv  # PettingZoo is an extra
    except ImportError:
        raise missing_extra("arena.env", "learn") from None
    return MultiAgentEnv(load_game(game, players, **options), render_mode)


def solo_env(
    game: str,
    opponents: "list[Opponent] | Opponent | None" = None,
    players: int | None = None,
    seat: int | None = None,
    nodes: int = 200,
    render_mode: str | None = None,
    **options: Any,
) -> "SoloEnv":
    """A Gymnasium environment for one seat, a random one in each game unless `seat` is given.

    An opponent is a built-in's name, or a function from an observation and a mask to an action.
    """
    try:
        from arena.learn.solo import SoloEnv  # Gymnasium is an extra
    except ImportError:
        raise missing_extra("arena.solo_env", "learn") from None
    others = ["greedy"] if opponents is None else opponents
    listed = list(others) if isinstance(others, list | tuple) else [others]
    rules = load_game(game, len(listed) + 1 if players is None else players, **options)
    if opponents is not None and len(listed) >= rules.players:
        raise InputError(
            f"{len(listed)} opponents are too many for {rules.players} players: each takes a seat"
        )
    return SoloEnv(rules, listed, seat, nodes, render_mode)


def batch_env(game: str, n: int, players: int = 2, **options: Any) -> BatchEnv:
    """`n` games that each take one action a step."""
    return BatchEnv(load_game(game, players, **options), n)
