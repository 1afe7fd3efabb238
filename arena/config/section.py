"""A group of keys in a user's file, and the messages for what is wrong with one."""

import os
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from arena.config.document import Document, Null
from arena.errors import InputError, nearest
from arena.rules.options import is_none, plain_key

# For these keys `none` is a value of its own, which undoes an inherited one.
MAY_BE_NONE = {"openings", "anchor", "cluster", "memory", "tables", "deals", "rounds", "workers"}
_NAMES = {"name", "label", "engine"}
_PROBLEMS = {
    "missing": "is missing",
    "list_type": "must be a list, with a '- ' before each entry",
    "too_short": "must have at least one entry",
    "dict_type": "must have keys, as in {key: value}",
    "model_type": "must have keys, as in {key: value}",
    "greater_than": "must be above 0",
    "greater_than_equal": "must not be negative",
}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)
    word_key: ClassVar[str] = ""  # the key that a single word gives the value of

    @classmethod
    def from_word(cls, word: str) -> dict[str, Any]:
        """What it means to give a single word in place of the section's keys."""
        if cls.word_key:
            return {cls.word_key: word}
        raise InputError(f"must have keys such as {', '.join(cls.key_names()[:4])}")

    @classmethod
    def key_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if isinstance(given, str | os.PathLike):
            return cls.from_word(os.fspath(given))
        if not isinstance(given, dict):
            return given
        tidy: dict[str, Any] = {}
        known = cls.key_names()
        for typed, value in given.items():
            key = plain_key(typed)
            if key not in known:
                hint = nearest(key, known) or f"; the keys here are: {', '.join(known)}"
                raise InputError(f"unknown key {typed!r:.60}{hint}", key)
            unset = is_none(value) or (key == "tables" and str(value).lower() == "all")
            if value is not None and unset and key in MAY_BE_NONE:
                tidy[key] = None
            elif value is not None and (key in _NAMES or not isinstance(value, Null)):
                tidy[key] = value  # a key without a value is left to its default
        return tidy


S = TypeVar("S", bound=Section)


def read_section(model: type[S], document: Document) -> S:
    try:
        return model.model_validate(document.data)
    except ValidationError as failure:
        errors = [str(_explain(document, dict(error))) for error in failure.errors()[:10]]
        raise InputError("\n".join(errors)) from None


def _explain(document: Document, error: dict[str, Any]) -> InputError:
    where, cause = error["loc"], error.get("ctx", {}).get("error")
    key = next((part for part in reversed(where) if isinstance(part, str)), "")
    if isinstance(cause, InputError) and cause.field:
        return document.error((*where, cause.field), str(cause))
    problem = str(cause) if cause else _PROBLEMS.get(error["type"], f"is wrong: {error['msg']}")
    joint = " " if problem.split()[0] in ("must", "is", "has", "cannot") else ": "
    return document.error(where, f"'{key}'{joint}{problem}" if key else f"the file {problem}")
