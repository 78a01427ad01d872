"""JSON and JSON Lines: a record per line, with its keys, and numbers exactly as written."""

import json
import re
from collections.abc import Iterator

from wikigate.sources.decoding import decode
from wikigate.sources.document import Document
from wikigate.sources.guards import limits

_SPACE = re.compile(r"\s*")
_LONGEST_FIELD = 300


class _Record(list[tuple[str, object]]):
    """An object's pairs, so that a repeated key loses nothing."""


def read(data: bytes, document: Document) -> None:
    text = document.redacted(decode(data))
    limits.CELLS.check(text.count(","))
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        document.warn(f"It is not valid JSON (line {error.lineno}), so it was read line for line.")
        document.code(text)
        return
    del text
    _write(values, "", document)


def _values(text: str) -> Iterator[object]:
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_Record, strict=False
    )
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = decoder.raw_decode(text, space.end())
        yield value


def _write(value: object, path: str, document: Document) -> None:
    if isinstance(value, _Record):
        fields = list(_fields(value, ""))
        short = {index: text for index, (_, v) in enumerate(fields) if (text := _short(v))}
        pairs = [f"{fields[index][0]}: {text}" for index, text in short.items()]
        for start in range(0, len(pairs), 20):
            document.line(" | ".join(filter(None, [path, *pairs[start : start + 20]])))
        # Nested records are told apart by their parent's first field, such as its name.
        for index, (key, child) in enumerate(fields):
            if index not in short:
                owner = pairs[0][:80] if pairs and isinstance(child, list) else ""
                _write(child, " | ".join(filter(None, [path, owner, key])), document)
    elif isinstance(value, list):
        for item in value:
            _write(item, path, document)
    elif text := _short(value) or str(value):
        document.paragraph(f"{path}: {text}" if path else text)


def _fields(record: _Record, prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in record:
        if isinstance(value, _Record) and len(record) <= 20:
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _short(value: object) -> str:
    """The value as one short text; empty if it needs lines of its own."""
    if isinstance(value, list):
        if any(isinstance(item, list) for item in value) or isinstance(value, _Record):
            return ""
        value = ", ".join(item if isinstance(item, str) else json.dumps(item) for item in value)
    text = value if isinstance(value, str) else json.dumps(value)
    return text if len(text) <= _LONGEST_FIELD else ""
