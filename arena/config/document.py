"""Reads YAML as people type it. Every scalar stays text, and every value knows its line.

YAML's own typing would turn an engine named `no` into False, and `1:30` into 90. Here the model
that receives a value decides what it means.
"""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.lazy import charset_normalizer, yaml
from arena.rules.options import plain_key

MAX_FILE_BYTES = 1_000_000
MAX_DEPTH = 16
MAX_VALUES = 200_000  # with aliases written out

Where = tuple[str | int, ...]

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_EXACT_KEYS = ("env", "options", "tune")  # their keys are other programs' names


class Null(str):
    """An unquoted `null` or `~`. It leaves an optional key out, and is text where text is due."""


def decode(data: bytes, source: str) -> str:
    """A user's file in any common encoding, with plain newlines and blanks."""
    # With a sample of one character, the library goes by rule and not by how the words look: a
    # byte order mark decides, then valid UTF-8 is UTF-8, and the rest is Windows-1252.
    match = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{source} is not text in UTF-8, Windows-1252, or UTF-16 with its mark")
    if match.encoding == "cp1252" and not data.decode(errors="ignore").isascii():
        # Some of it is UTF-8, which would come out garbled.
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError(f"{source}, line {line}: a byte here is not UTF-8, as the rest is")
    text = str(match).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return text.replace("\ufeff", "").rstrip("\x1a")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is too large: the limit is {limit // 1_000_000} MB")
    return decode(data, str(path))


class Document:
    def __init__(self, source: str, data: Any = None) -> None:
        self.source = source
        self.data = data
        self.lines: dict[Where, int] = {}

    def at_line(self, line: int | None, message: str) -> InputError:
        place = f"{self.source}, line {line}" if line else self.source
        return InputError(f"{place}: {message}" if place else message)

    def error(self, where: Where, message: str) -> InputError:
        """An error at this value, or at the nearest one around it."""
        key = tuple(plain_key(part) if isinstance(part, str) else part for part in where)
        while key and key not in self.lines:
            key = key[:-1]
        return self.at_line(self.lines.get(key) if key else None, message)


def _line(marked: Any) -> int:
    return int(marked.start_mark.line) + 1


class _Walk:
    """From PyYAML's nodes to plain values, with merge keys, and within the limits."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.values = 0

    def fail(self, marked: Any, message: str) -> InputError:
        return self.document.at_line(_line(marked), message)

    def value(self, node: yaml.Node, where: Where) -> Any:
        self.document.lines.setdefault(where, _line(node))
        self.values += 1 + len(node.value) // 50
        if len(where) > MAX_DEPTH:
            raise self.fail(node, f"values are nested more than {MAX_DEPTH} deep")
        if self.values > MAX_VALUES:
            raise self.fail(node, f"the file and its aliases come to over {MAX_VALUES:,} values")
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*where, place)) for place, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, where)
        if re.search("[\0\ud800-\udfff]", node.value):
            raise self.fail(node, "this text holds a character that no program can be given")
        if node.tag.endswith(":null"):
            return Null(node.value) if node.value else None
        return node.value

    def mapping(self, node: yaml.MappingNode, where: Where) -> dict[str, Any]:
        owner = [part for part in where if part != "<<" and isinstance(part, str)][-1:]
        same = str if owner and owner[0] in _EXACT_KEYS else plain_key
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        first_seen: dict[str, int] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise self.fail(key_node, "a key must be a word; put quotes round text with { or [")
            key = key_node.value
            if same(key) in first_seen:
                first = first_seen[same(key)]
                raise self.fail(key_node, f"'{key}' is given twice, first on line {first}")
            first_seen[same(key)] = self.document.lines[*where, plain_key(key)] = _line(key_node)
            value = self.value(value_node, (*where, plain_key(key)))
            if key != "<<":
                own[key] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise self.fail(key_node, "'<<' takes the alias of a mapping")
                merged = {**source, **merged}
        return {**{key: v for key, v in merged.items() if same(key) not in first_seen}, **own}


def _loader() -> Any:
    return getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def _refuse_deep_nesting(text: str, walk: _Walk) -> None:
    """Before composing, since libyaml's composer would overflow the stack."""
    depth = 0
    for event in yaml.parse(text, _loader()):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH + 1:
            raise walk.fail(event, f"values are nested more than {MAX_DEPTH} deep")


def parse(text: str, source: str) -> Document:
    document = Document(source)
    text, walk = re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text), _Walk(document)
    try:
        _refuse_deep_nesting(text, walk)
        nodes = [node for node in yaml.compose_all(text, _loader()) if node.value != ""]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(document, text, error) from None
    except (yaml.YAMLError, UnicodeError):
        bad = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, bad.start()) + 1 if bad else None
        raise document.at_line(line, "there is a control character here") from None
    if nodes[1:]:
        raise walk.fail(nodes[1], "a file holds one tournament, and a second starts here")
    document.data = walk.value(nodes[0], ()) if nodes else None
    return document


def _syntax_error(document: Document, text: str, error: yaml.MarkedYAMLError) -> InputError:
    lines = text.split("\n")
    row = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    if "\t" in lines[row]:
        return document.at_line(row + 1, "there is a tab here; YAML is indented with spaces")
    message = f"this is not valid YAML: {error.problem}"
    if re.search(r"^[^{\[]*:\s+[{\[\"'].*[}\]\"'] \S", lines[row]):
        message += "; put single quotes round the whole value"
    elif re.search(r"[:\[,] *\*\W", f"{lines[row]} "):
        message += "; put quotes round a pattern that starts with *"
    elif error.context_mark and error.context_mark.line != row:
        message += f" ({error.context} from line {error.context_mark.line + 1})"
    return document.at_line(row + 1, message)
