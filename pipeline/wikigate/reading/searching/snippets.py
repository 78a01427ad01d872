"""The line of a page that best shows why it was found. No parser is loaded for it."""

import re
from collections.abc import Mapping, Sequence

from wikigate.phrases import clipped
from wikigate.reading.searching.matching import terms_in

_LENGTH = 240
_LEAD = 60
_FRONTMATTER = re.compile(r"\A\ufeff?---[^\S\n]*\n.*?\n---[^\S\n]*$", re.DOTALL | re.MULTILINE)
_LINE_START = re.compile(r"\[\^[^\]\s]+\]:.*|[\s>]*(?:[-*+] |#+ |\[!\w+\])?")
_INLINE = re.compile(
    r"\\([^\w\s])|\[\^[^\]\s]{1,200}\]|\^\[[^\[\]]{1,200}\]"
    r"|\[[^\[\]]{0,80}\]\([^()\s]{0,300}\.evidence/[^()\s]*\)|\]\([^()\s]*\)"
    r"|\[\[[^\[\]|]{1,200}\||</?[a-z][^<>]{0,200}>|\[|\]|`|\*\*"
)


def _spoken(line: str) -> str:
    start = _LINE_START.match(line)
    return _INLINE.sub(lambda found: found[1] or "", line[start.end() if start else 0 :]).strip()


def page_lines(text: str) -> list[tuple[int, str]]:
    """The body's lines with their numbers, without markup. Headings come last."""
    frontmatter = _FRONTMATTER.match(text)
    start = frontmatter[0].count("\n") + 1 if frontmatter else 0
    lines = sorted(enumerate(text.split("\n")[start:], start + 1), key=lambda n: n[1][:1] == "#")
    shown = ((n, _spoken(line)) for n, line in lines if line)
    return [(number, line) for number, line in shown if line]


def best_line(lines: Sequence[tuple[int, str]], weights: Mapping[str, float]) -> tuple[int, str]:
    if not lines:
        return 1, ""
    held = terms_in([text for _, text in lines], weights)
    best = max(range(len(lines)), key=lambda at: sum(weights[t] for t in sorted(held[at])))
    number, text = lines[best][0], " ".join(lines[best][1].split())
    if len(text) > _LENGTH and held[best]:
        rarest = max(sorted(held[best]), key=weights.__getitem__)
        # The start of a word finds its other forms too.
        start = min(text.lower().find(rarest[:5]) - _LEAD, len(text) - _LENGTH + 1)
        if start > 0:
            text = "…" + text[max(start, text.find(" ", start, start + 20) + 1) :]
    return number, clipped(text, _LENGTH)
