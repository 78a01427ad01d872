"""Words a report for a pull request or a terminal. In both, outside text stays text."""

import re
import textwrap
from functools import cache
from urllib.parse import quote

import jinja2

from wikigate.changes.observations import HEADINGS
from wikigate.changes.record import Audit
from wikigate.changes.report import Report
from wikigate.phrases import clipped, counted, listed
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


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("wikigate.changes"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"counted": counted, "listed": listed}
    return environment.get_template(name)


def _render(report: Report, style: _Terminal, most: int | None = None, full_url: str = "") -> str:
    template = _template("reorganisation.j2" if report.record.operation else "review.j2")
    text = template.render(r=report, s=style, t=style.text, most=most, full_url=full_url)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def for_terminal(report: Report, width: int | None, colour: bool) -> str:
    lines = _render(report, _Terminal(colour)).splitlines()
    return "\n".join(_wrapped(line, width) if width else line for line in lines)


def _render_audit(audit: Audit, style: _Terminal, most: int | None = None) -> str:
    values = {"audit": audit, "headings": HEADINGS, "s": style, "t": style.text, "most": most}
    return re.sub(r"\n{3,}", "\n\n", _template("audit.j2").render(values)).strip() + "\n"


def audit_for_terminal(audit: Audit, width: int | None, colour: bool) -> str:
    lines = _render_audit(audit, _Terminal(colour)).splitlines()
    return "\n".join(_wrapped(line, width) if width else line for line in lines)


def audit_in_markdown(audit: Audit, files_url: str) -> str:
    """As many findings of each kind as fit in an issue."""
    bodies = (_render_audit(audit, _Markdown(files_url), most) for most in _ITEM_CAPS)
    return next(body for body in bodies if len(body.encode()) <= BODY_BYTES)


def _wrapped(line: str, width: int) -> str:
    indent = " " * (len(line) - len(line.lstrip(" ->")))
    return textwrap.fill(
        line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def in_markdown(report: Report, files_url: str) -> str:
    """`files_url` is where the change's files are shown, ending in the commit's id."""
    return _render(report, _Markdown(files_url))


def shortened(report: Report, files_url: str, full_url: str) -> str:
    """As many items of each list as fit in a pull request, and a link to them all."""
    bodies = (_render(report, _Markdown(files_url), most, full_url) for most in _ITEM_CAPS)
    return next(body for body in bodies if len(body.encode()) <= BODY_BYTES)
