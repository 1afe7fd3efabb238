"""Options that a kit bot declares as class attributes, and reads as plain values."""

from __future__ import annotations


class BotOption:
    """Declares itself in the handshake. Its value replaces it on the bot."""

    default: object

    def declaration(self) -> str:
        return f"string default {self.default}"

    def read(self, text: str) -> object:
        return text


class Float(BotOption):
    """A number that may have a fraction."""

    kind = "float"

    def __init__(self, default: float, low: float, high: float) -> None:
        self.default, self.low, self.high = default, low, high

    def declaration(self) -> str:
        return f"{self.kind} default {self.default} min {self.low} max {self.high}"

    def read(self, text: str) -> float:
        return float(text)


class Spin(Float):
    """A whole number."""

    kind = "spin"

    def read(self, text: str) -> float:
        return int(text) if text.lstrip("-+").isdigit() else float(text)


class Check(BotOption):
    """True or false."""

    def __init__(self, default: bool) -> None:
        self.default = default

    def declaration(self) -> str:
        return f"check default {str(self.default).lower()}"

    def read(self, text: str) -> bool:
        return text.lower() == "true"


class Combo(BotOption):
    """One of some words. The first is the default."""

    def __init__(self, *choices: str) -> None:
        self.default, self.choices = choices[0], choices

    def declaration(self) -> str:
        return f"combo default {self.default} var {' var '.join(self.choices)}"


class String(BotOption):
    def __init__(self, default: str = "") -> None:
        self.default = default
