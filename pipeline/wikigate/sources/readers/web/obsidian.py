"""Obsidian's `%% comments %%`, which its reading view hides."""

import re
from bisect import bisect_right

import pyromark

from wikigate.sources.document import Document

# The first branch passes over a template's field, such as `%%USER_NAME%%`.
_MARK = re.compile(rb"%%(?!TODO%|FIXME%)[A-Z][A-Z\d_]*%%|(?<![%\\])(%%)")
# A doubled sign in `100%%` or `%.1f%%` is a percent sign.
_AFTER_AMOUNT = re.compile(rb"(?:\d|%[\d.]*[a-z]|%\(\w+\)[a-z])\Z")
# Such as `%%time or %%bash`.
_TWO_COMMANDS = re.compile(rb"%%\w.*\s%%\w", re.DOTALL)
_BLANK_LINE = re.compile(rb"\n[ \t\r>]*\n")


def without_comments(text: str, document: Document) -> str:
    if "%%" not in text:
        return text
    data, kept, done = text.encode(), [], 0
    opening: int | None = None
    for mark in _marks_outside_code(text, data):
        if opening is not None and _is_comment(data, opening, mark + 2):
            document.leave_out("hidden text in Obsidian comments")
            kept.append(data[done:opening])
            opening, done = None, mark + 2
        else:
            opening = None if _AFTER_AMOUNT.search(data[max(0, mark - 40) : mark]) else mark
    return b"".join([*kept, data[done:]]).decode()


def _marks_outside_code(text: str, data: bytes) -> list[int]:
    """Offsets are in bytes, as the parser gives them."""
    edges: list[int] = []
    for event, span in pyromark.events_with_range(text):
        match event:
            case {"Code": _} | {"Start": {"CodeBlock": _}}:
                edges += span["start"], span["end"]
    marks = (mark.start() for mark in _MARK.finditer(data) if mark[1])
    return [mark for mark in marks if bisect_right(edges, mark) % 2 == 0]


def _is_comment(data: bytes, start: int, end: int) -> bool:
    if _TWO_COMMANDS.fullmatch(data, start, end + 1):
        return False
    # Two stray marks in different paragraphs would take all that lies between them.
    opens_line = not data[max(0, start - 8) : start].rpartition(b"\n")[2].strip(b" \t>")
    ends_line = not data[end : end + 8].partition(b"\n")[0].strip()
    return opens_line or ends_line or not _BLANK_LINE.search(data, start, end)
