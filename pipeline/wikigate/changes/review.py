"""Words a report for a pull request or a terminal. In both, outside text stays text."""

import re
import textwrap
from urllib.parse import quote

from wikigate.changes.observations import HEADINGS
from wikigate.changes.record import Audit
from wikigate.changes.report import Report
from wikigate.phrases import clipped
from wikigate.templating import templates
from wikigate.wiki.markup import escape, one_line

# GitHub's limit is 65,536 characters; the rest is left for wikigate's hidden marker.
BODY_BYTES = 52_000
_ITEM_CAPS = (150, 100, 60, 30, 15, 6, 2, 0)
_LONGEST_TEXT = 1000
# Mentions, issue references, links and emoji codes need the character after these.
_ACTIVE = re.compile(r"(@|#(?=\d)|\bGH-(?=\d)|:(?=//|\w+:)|\bwww(?=\.))", re.IGNORECASE)


def defused(text: str) -> str:
    """Reads the same, but GitHub notifies nobody and closes nothing because of it."""
    return _ACTIVE.sub("\\1\u200b", clipped(one_line(text), _LONGEST_TEXT))


class _Terminal:
    is_markdown = False

    def __init__(self, colour: bool = False) -> None:
        self._colour = colour

    def text(self, text: str) -> str:
        return clipped(one_line(text), _LONGEST_TEXT)

    def strong(self, text: str) -> str:
        return f"\x1b[1m{text}\x1b[0m" if self._colour else text

    def heading(self, text: str) -> str:
        return self.strong(text.upper())

    def claim_id(self, text: str) -> str:
        return f"[{text}]"

    def link(self, text: str, path: str, anchor: str = "") -> str:
        return self.text(text)


class _Markdown(_Terminal):
    is_markdown = True

    def __init__(self, files_url: str) -> None:
        self._files_url = files_url

    def text(self, text: str) -> str:
        return escape(defused(text))

    def strong(self, text: str) -> str:
        return f"**{text}**"

    def heading(self, text: str) -> str:
        return f"### {text}"

    def claim_id(self, text: str) -> str:
        return f"`{text}`"

    def link(self, text: str, path: str, anchor: str = "") -> str:
        return f"[{self.text(text)}]({self._files_url}/{quote(path)}{anchor})"


def _filled(name: str, style: _Terminal, **values: object) -> str:
    template = templates("wikigate.changes", lstrip_blocks=True).get_template(name)
    return re.sub(r"\n{3,}", "\n\n", template.render(values, s=style, t=style.text)).strip() + "\n"


def _render(report: Report, style: _Terminal, most: int | None = None, full_url: str = "") -> str:
    name = "reorganisation.j2" if report.record.operation else "review.j2"
    return _filled(name, style, r=report, most=most, full_url=full_url)


def _render_audit(audit: Audit, style: _Terminal, most: int | None = None) -> str:
    return _filled("audit.j2", style, audit=audit, headings=HEADINGS, most=most)


def for_terminal(report: Report, width: int | None, colour: bool) -> str:
    return _wrapped(_render(report, _Terminal(colour)), width)


def audit_for_terminal(audit: Audit, width: int | None, colour: bool) -> str:
    return _wrapped(_render_audit(audit, _Terminal(colour)), width)


def audit_in_markdown(audit: Audit, files_url: str) -> str:
    """As many findings of each kind as fit in an issue."""
    bodies = (_render_audit(audit, _Markdown(files_url), most) for most in _ITEM_CAPS)
    return next(body for body in bodies if len(body.encode()) <= BODY_BYTES)


def _wrapped(text: str, width: int | None) -> str:
    lines = text.splitlines()
    if width:
        wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
        for at, line in enumerate(lines):
            wrapper.subsequent_indent = " " * (len(line) - len(line.lstrip(" ->")))
            lines[at] = wrapper.fill(line)
    return "\n".join(lines)


def in_markdown(report: Report, files_url: str) -> str:
    """`files_url` is where the change's files are shown, ending in the commit's id."""
    return _render(report, _Markdown(files_url))


def shortened(report: Report, files_url: str, full_url: str) -> str:
    """As many items of each list as fit in a pull request, and a link to them all."""
    bodies = (_render(report, _Markdown(files_url), most, full_url) for most in _ITEM_CAPS)
    return next(body for body in bodies if len(body.encode()) <= BODY_BYTES)
