"""How a label's games open, as a run records it."""

import hashlib
from typing import Self

from pydantic import BaseModel


class StoredOpenings(BaseModel, frozen=True, defer_build=True):
    """Either so many random moves, or a book of so many lines."""

    random: int = 0
    lines: int = 0
    digest: str = ""

    @classmethod
    def of_book(cls, book: list[str]) -> Self:
        return cls(
            lines=len(book), digest=hashlib.sha256("\n".join(book).encode()).hexdigest()[:16]
        )

    def __str__(self) -> str:
        """Deals' ids rest on these very words."""
        return (
            f"{self.lines} lines ({self.digest})" if self.lines else f"{self.random} random moves"
        )
