"""A three-way merge in which, unlike in git's, edits to neighbouring lines do not collide."""

import re
from difflib import SequenceMatcher

# The ancestor's pieces start:end, and what replaces them.
_Edit = tuple[int, int, tuple[bytes, ...]]
_WORD = re.compile(rb"\s|\S+")


def _edits(ancestor: list[bytes], edited: list[bytes]) -> list[_Edit]:
    return [
        (start, end, tuple(edited[first:last]))
        for tag, start, end, first, last in SequenceMatcher(None, ancestor, edited).get_opcodes()
        if tag != "equal"
    ]


def _merged(ancestor: list[bytes], ours: list[bytes], theirs: list[bytes]) -> bytes | None:
    edits = dict.fromkeys([*_edits(ancestor, ours), *_edits(ancestor, theirs)])
    merged: list[bytes] = []
    position = 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        if start < position:
            return None
        merged += [*ancestor[position:start], *replacement]
        position = end
    return b"".join([*merged, *ancestor[position:]])


def merge_lines(ancestor: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """None if both sides changed the same line in different ways."""
    return _merged(*(text.splitlines(keepends=True) for text in (ancestor, ours, theirs)))


def merge_words(ancestor: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """For one line that code wrote again while a person reworded it."""
    return _merged(*map(_WORD.findall, (ancestor, ours, theirs)))
