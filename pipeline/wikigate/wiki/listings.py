"""The reserved files: indexes and the log. Lines are added in place, and nothing is regenerated."""

import re
from urllib.parse import unquote

from wikigate.wiki.markup import escape, link

ROOT_INDEX = '---\nokf_version: "0.2"\n---\n\n# Contents\n'
EMPTY_LOG = "# Log\n"
INDEX_ENTRY = re.compile(r"([-*]) \[((?:\\.|[^\]\\])*)\]\((?:\./)?([^()\s]+)\)")
_LOG_DAY = re.compile(r"## \[?(\d{4}-\d\d-\d\d)")


class _Lines(list[str]):
    """A file's lines, joined again with the line end that it uses."""

    def __init__(self, text: str) -> None:
        super().__init__(text.removesuffix("\n").split("\n"))
        self._end = "\r" if self[0].endswith("\r") else ""

    def put(self, row: int, *lines: str) -> None:
        self[row:row] = [line + self._end for line in lines]

    def put_block(self, row: int, *lines: str) -> None:
        above = [""] if row and self[row - 1].strip() else []
        below = [""] if row < len(self) and self[row].strip() else []
        self.put(row, *above, *lines, *below)

    def text(self) -> str:
        return "\n".join(self) + "\n"


def _entry(marker: str, title: str, target: str, description: str) -> str:
    return f"{marker} {link(title, target)}" + (f" - {escape(description)}" if description else "")


def with_index_entry(index: str, title: str, target: str, description: str) -> str:
    """Adds the entry in alphabetical order, unless the target is listed."""
    lines = _Lines(index)
    entries = {row: found for row, line in enumerate(lines) if (found := INDEX_ENTRY.match(line))}
    if any(unquote(found[3]) == unquote(target) for found in entries.values()):
        return index
    if not entries:
        lines.put_block(len(lines), _entry("*", title, target, description))
        return lines.text()
    last = max(entries)
    key = escape(title).casefold()
    row = next((row for row, found in entries.items() if found[2].casefold() > key), last + 1)
    lines.put(row, _entry(entries[last][1], title, target, description))
    return lines.text()


def with_index_description(index: str, target: str, old: str, new: str) -> str:
    """Only an entry that still repeats the page's old description follows the new one."""
    return index.replace(f"]({target}) - {escape(old)}", f"]({target}) - {escape(new)}")


def with_log_entry(log: str, day: str, entry: str) -> str:
    lines = _Lines(log)
    days = {row: found[1] for row, line in enumerate(lines) if (found := _LOG_DAY.match(line))}
    row = next((row for row, other in days.items() if other <= day), len(lines))
    if row < len(lines) and lines[row].strip() == f"## {day}":
        below = (r for r in range(row + 1, len(lines)) if lines[r].strip())
        first = next(below, len(lines))
        if first < len(lines) and lines[first].startswith(("* ", "- ")):
            lines.put(first, f"{lines[first][0]} {entry}")
        else:
            lines.put_block(first, f"* {entry}")
    else:
        lines.put_block(row, f"## {day}", "", f"* {entry}")
    return lines.text()
