"""A three-way merge in which, unlike in git's, edits to neighbouring lines do not collide."""

from difflib import SequenceMatcher

# The ancestor's lines start:end, and what replaces them.
_Edit = tuple[int, int, tuple[bytes, ...]]


def _edits(ancestor: list[bytes], edited: bytes) -> list[_Edit]:
    lines = edited.splitlines(keepends=True)
    edits: list[_Edit] = []
    for tag, start, end, first, last in SequenceMatcher(None, ancestor, lines).get_opcodes():
        if tag != "equal":
            edits.append((start, end, tuple(lines[first:last])))
    return edits


def merge_lines(ancestor: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """None if both sides changed the same line in different ways."""
    lines = ancestor.splitlines(keepends=True)
    edits = dict.fromkeys([*_edits(lines, ours), *_edits(lines, theirs)])
    merged: list[bytes] = []
    position = 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        if start < position:
            return None
        merged += [*lines[position:start], *replacement]
        position = end
    return b"".join([*merged, *lines[position:]])
