"""How a game fails the contract test."""


class ContractError(AssertionError):
    """A game breaks the contract."""


def require(holds: object, rule: str) -> None:
    if not holds:
        raise ContractError(rule)
