"""The one-value-per-line YAML of most frontmatter, read several times faster than libyaml does.

Anything else, and every mistake, is left to the library: `read_plain` then returns None.
"""

import re
from functools import lru_cache
from typing import Any

NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_DEEPEST = 8
_KEY = r"[A-Za-z_][A-Za-z0-9_-]{0,60}+"
_LINE = re.compile(rf"( *+)(- )?(?:({_KEY}):(?: ++|$))?(.*)")
_INDICATORS = "-?:,[]{}#&*!|>'\"%@` "
_QUOTED = r""""[^"\\]*+"|'[^']*+'"""
_FLOW_SCALAR = rf"{_QUOTED}|[\w./](?:[^,\[\]{{}}?#: ]++|:(?=\w)| ++(?=[\w(]))*+"
_WHOLE_QUOTED = re.compile(_QUOTED)
_FLOW_ITEM = re.compile(rf" *+(?:({_KEY}): ++)?({_FLOW_SCALAR}) *+(?:,|$)")


class _NotPlainError(Exception):
    pass


def read_plain(text: str) -> dict[str, Any] | None:
    try:
        return _block(text.split("\n")) or None
    except _NotPlainError:
        return None


def _block(lines: list[str]) -> dict[str, Any]:
    root: dict[str, Any] = {}
    current: Any = root
    indent, in_list, waiting = 0, False, None
    parents: list[tuple[int, bool, Any]] = []
    for column, is_item, key, value in map(_line, filter(None, lines)):
        if waiting:
            if column + is_item <= indent or len(parents) > _DEEPEST:
                raise _NotPlainError
            parents.append((indent, in_list, current))
            current[waiting] = [] if is_item else {}
            indent, in_list, current, waiting = column, is_item, current[waiting], None
        while column != indent or is_item is not in_list:
            if column > indent or not parents:
                raise _NotPlainError
            indent, in_list, current = parents.pop()
        if type(value) is not str and value is not None:
            value = value.copy()
        if is_item:
            if key is None:
                current.append(value)
                continue
            parents.append((indent, in_list, current))
            current.append({})
            indent, in_list, current = column + 2, False, current[-1]
        if key in current:
            raise _NotPlainError
        current[key] = value
        waiting = key if value is None else None
    if waiting:
        raise _NotPlainError
    return root


@lru_cache(maxsize=8192)
def _line(line: str) -> tuple[int, bool, str | None, Any]:
    """Its column, whether it opens a list item, its key, and its value if it has one."""
    line = line.removesuffix("\r").rstrip(" ")
    found = _LINE.match(line)
    if not (found and line.isprintable()):
        raise _NotPlainError
    indent, dash, key, written = found.groups()
    if not (key or (dash and written)):
        raise _NotPlainError
    return len(indent), dash is not None, key, _value(written) if written else None


def _value(written: str) -> Any:
    first, last = written[0], written[-1]
    if first not in _INDICATORS:
        if last == ":" or ": " in written or " #" in written or written in NULLS:
            raise _NotPlainError
        return written
    if _WHOLE_QUOTED.fullmatch(written):
        return written[1:-1]
    if first + last not in ("[]", "{}"):
        raise _NotPlainError
    return _flow(written[1:-1], is_mapping=first == "{")


def _flow(inside: str, is_mapping: bool) -> list[str] | dict[str, str]:
    keys, values, position = [], [], 0
    while position < len(inside):
        item = _FLOW_ITEM.match(inside, position)
        if not item or bool(item[1]) != is_mapping or item[2] in NULLS:
            raise _NotPlainError
        keys.append(item[1])
        values.append(item[2][1:-1] if item[2][0] in "\"'" else item[2])
        position = item.end()
    if is_mapping and len(set(keys)) < len(keys):
        raise _NotPlainError
    return dict(zip(keys, values, strict=True)) if is_mapping else values
