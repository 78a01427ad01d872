"""The date that a source gives itself, which tells a reader which of two claims is the newer."""

import re
from contextlib import suppress
from datetime import date, datetime

from wikigate.sources.evidence import Evidence

_OPENING_LINES = 12
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d{1,2}(?:st|nd|rd|th)? [A-Z][a-z]{2,8},? \d{4}"
    r"|[A-Z][a-z]{2,8}\.? \d{1,2}(?:st|nd|rd|th)?, \d{4}|\d{4}年\d{1,2}月\d{1,2}日"
)
_SPELLINGS = ("%Y-%m-%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%Y年%m月%d日")
_LABEL = re.compile(
    r"(?:- )?(?:(?:dated?|published|(?:last )?updated|issued|sent|日期)\W*(?:\w{3}, )?)?", re.I
)


def _dates(line: str) -> list[tuple[int, date]]:
    dates = []
    for found in _DATE.finditer(line):
        for spelling in _SPELLINGS:
            with suppress(ValueError):
                text = re.sub(r"(?<=\d)(st|nd|rd|th)|[.,]", "", found[0])
                dates.append((found.start(), datetime.strptime(text, spelling).date()))
    return dates


def source_date(evidence: Evidence, proposed: str) -> str:
    """The plan's date if the source spells it out; otherwise one on a date line near the top."""
    for _, wanted in _dates(proposed):
        lines = (line for line in evidence.lines[1:] if str(wanted.year) in line)
        if any(found == wanted for line in lines for _, found in _dates(line)):
            return wanted.isoformat()
    for line in evidence.lines[1:_OPENING_LINES]:
        for start, found in _dates(line)[:1]:
            if _LABEL.fullmatch(line[:start]) and (start or len(line) < 25):
                return found.isoformat()
    return ""
