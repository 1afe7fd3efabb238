"""Reads YAML as people type it. Every scalar stays text, and every value knows its line.

YAML's own typing would turn an engine named `no` into False, and `1:30` into 90. Here the model
that receives a value decides what it means.
"""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from arena.errors import InputError

MAX_FILE_BYTES = 1_000_000
MAX_DEPTH = 16
MAX_VALUES = 200_000  # with aliases written out

Where = tuple[str | int, ...]

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def plain_key(key: str) -> str:
    return re.sub(r"[-\s]+", "_", key.strip().lower())


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A user's file in any common encoding, with plain newlines and blanks."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is too large: the limit is {limit // 1_000_000} MB")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8-sig" or b"\0" in data:
            raise InputError(f"{path} is not a text file: {error.reason}") from None
        text = data.decode("cp1252", "replace")  # what Windows editors call ANSI
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return text.replace("\ufeff", "").rstrip("\x1a")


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


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


class _Builder:
    def __init__(self, document: Document, events: Iterator[Any]) -> None:
        self.document = document
        self.events = events
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def fail(self, event: Any, message: str) -> InputError:
        return self.document.at_line(_line(event), message)

    def build(self, event: Any, where: Where) -> Any:
        before = self.values
        self.document.lines.setdefault(where, _line(event))
        if len(where) > MAX_DEPTH:
            raise self.fail(event, f"values are nested more than {MAX_DEPTH} deep")
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.fail(event, f"there is no anchor &{event.anchor} before this alias")
            value, size = self.anchors[event.anchor]
            self.values += size
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value if event.value or event.style else None
            if re.search("[\0\ud800-\udfff]", event.value):
                raise self.fail(event, "this text holds a character that no program can be given")
            self.values += len(event.value) // 50
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self.events), yaml.SequenceEndEvent):
                value.append(self.build(item, (*where, len(value))))
        else:
            value = self.mapping(where)
        self.values += 1
        if self.values > MAX_VALUES:
            raise self.fail(event, f"the file and its aliases come to over {MAX_VALUES:,} values")
        if event.anchor:
            self.anchors[event.anchor] = (value, self.values - before)
        return value

    def mapping(self, where: Where) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        first_seen: dict[str, int] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self.fail(event, "a key must be a word; put quotes round text with { or [")
            key, line = event.value, _line(event)
            same = key if where[-1:] == ("env",) else plain_key(key)
            if same in first_seen:
                raise self.fail(event, f"'{key}' is given twice, first on line {first_seen[same]}")
            first_seen[same] = self.document.lines[*where, plain_key(key)] = line
            value = self.build(next(self.events), (*where, plain_key(key)))
            if key != "<<":
                own[key] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise self.fail(event, "'<<' takes the alias of a mapping")
                merged = {**source, **merged}
        return {**{k: v for k, v in merged.items() if plain_key(k) not in first_seen}, **own}


def parse(text: str, source: str) -> Document:
    document = Document(source)
    text = re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text)
    events = iter(yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    try:
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                builder = _Builder(document, events)
                value = builder.build(event, ())
                if value is not None and document.data is not None:
                    raise builder.fail(
                        event, "a file holds one tournament, and a second starts here"
                    )
                document.data = document.data if value is None else value
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(document, text, error) from None
    except (yaml.YAMLError, UnicodeError):
        bad = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, bad.start()) + 1 if bad else None
        raise document.at_line(line, "there is a control character here") from None
    return document


def _syntax_error(document: Document, text: str, error: yaml.MarkedYAMLError) -> InputError:
    lines = text.split("\n")
    row = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    if "\t" in lines[row]:
        return document.at_line(row + 1, "there is a tab here; YAML is indented with spaces")
    message = f"this is not valid YAML: {error.problem}"
    if re.search(r"^[^{\[]*:\s+[{\[\"'].*[}\]\"'] \S", lines[row]):
        message += "; put single quotes round the whole value"
    elif error.context_mark and error.context_mark.line != row:
        message += f" ({error.context} from line {error.context_mark.line + 1})"
    return document.at_line(row + 1, message)
