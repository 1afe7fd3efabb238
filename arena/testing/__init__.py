"""The contract test that every game passes. The author of a game calls it from their own tests."""

from arena.testing.breach import ContractError
from arena.testing.contract import MAX_PLIES, check_game

__all__ = ["MAX_PLIES", "ContractError", "check_game"]
