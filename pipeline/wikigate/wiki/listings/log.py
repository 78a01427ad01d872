"""The log: an entry for each change, under its day."""

import re
from itertools import pairwise

from wikigate.wiki.listings.lines import LINK, Lines, wikilink
from wikigate.wiki.markup import plain
from wikigate.wiki.page import Page
from wikigate.wiki.references import WIKILINK

EMPTY_LOG = "# Log\n"
LOG_DAY = re.compile(
    r"(?P<opening>(?:#{1,4}|[-*]) [\[*]{0,3})(?P<day>\d{4}-\d\d-\d\d)"
    r"(?:[ T]\d\d:\d\d[\d:Z]*+)?(?P<closing>[\]*]{0,3})(?P<rest>.*)"
)
_LOG_ENTRY = re.compile(r"\*\*(\w+)\*\*: (?:\[((?:\\.|[^\]\\])*+)\]|(.*?)\.(?: |$))")
_HEADLINE = re.compile(r"(\W*+)(?:(\w+)( \| |: ))?\S")


def _days(prose: dict[int, str]) -> dict[int, re.Match[str]]:
    """The dated headings of a log; or, if it has none, its dated list items."""
    dated = {row: found for row, line in prose.items() if (found := LOG_DAY.match(line))}
    return {row: found for row, found in dated.items() if found[0][0] == "#"} or dated


def with_log_entry(log: str, day: str, entry: str) -> str:
    lines = Lines(log)
    days = _days(lines.prose)
    dates = [found["day"] for found in days.values()]
    rises = sum((above < below) - (above > below) for above, below in pairwise(dates))
    like = next(iter(days.values()), None)
    headline = _HEADLINE.match(like["rest"]) if like else None
    # With one entry to go by, `## [date] kind | title` belongs to logs that are appended to.
    is_oldest_first = rises > 0 or (rises == 0 and bool(like and like["closing"] == "]"))
    if is_oldest_first:
        row = lines.end
    else:
        row = next((row for row, found in days.items() if found["day"] <= day), lines.end)
    dated = f"{like['opening']}{day}{like['closing']}" if like else f"## {day}"
    if like and like["opening"][0] != "#":
        last = max(days) + 1
        while lines.prose.get(last, "").startswith((" ", "\t")):
            last += 1
        lines.put(
            last if row == lines.end else row, dated + (headline[1] if headline else " ") + entry
        )
        return lines.text()
    bullet = next((line[0] for line in lines.prose.values() if line[:2] in ("* ", "- ")), "*")
    same_day = max(days) if days and is_oldest_first else row
    if headline:
        lines.put_block(row, dated + _headline(headline, entry), "", f"{bullet} {entry}")
    elif lines.prose.get(same_day) != dated:
        lines.put_block(row, dated, "", f"{bullet} {entry}")
    else:
        _join_day(lines, same_day, entry, bullet, at_end=is_oldest_first)
    return lines.text()


def _join_day(lines: Lines, heading: int, entry: str, bullet: str, at_end: bool) -> None:
    filled = [row for row in range(heading + 1, lines.end) if lines[row].strip()]
    if not filled:
        lines.put_block(lines.end, f"{bullet} {entry}")
        return
    neighbour = filled[-1 if at_end else 0]
    if lines[neighbour].startswith(("* ", "- ")):
        lines.put(neighbour + at_end, f"{lines[neighbour][0]} {entry}")
    else:
        lines.put_block(neighbour + at_end, f"{bullet} {entry}")


def _headline(like: re.Match[str], entry: str) -> str:
    """What follows the date in a heading, such as ` ingest | Renewal memo`."""
    found = _LOG_ENTRY.match(WIKILINK.sub(lambda name: f"[{name[1].rpartition('|')[2]}]", entry))
    kind, title = (found[1], found[2] or found[3] or "") if found else ("Update", "Wiki")
    kind = kind if (like[2] or "").istitle() else kind.lower()
    return like[1] + (f"{kind}{like[3]}" if like[2] else "") + title


def in_style_of(log: str, entry: str) -> str:
    """The entry with wikilinks, for a log that mostly uses them."""
    if len(WIKILINK.findall(log)) <= log.count("]("):
        return entry
    return re.sub(rf"(?<!\\){LINK}", lambda found: wikilink(plain(found[1]), found[2], True), entry)


def newest_first(log: Page) -> str:
    """Its dated sections in order. One with any other section among them is left as it is."""
    days = {row: found for row, found in _days(log.prose).items() if found[0][0] == "#"}
    level = min((found["opening"].count("#") for found in days.values()), default=0)
    others = (h for h in log.headings if h.level <= level and h.row not in days)
    if not days or any(heading.row > min(days) for heading in others):
        return log.text
    lines = Lines(log.text)
    if lines.end < len(lines):
        return log.text
    bounds = sorted(pairwise([*days, len(lines)]), key=lambda b: days[b[0]]["day"], reverse=True)
    sections = ("\n".join(lines[start:end]).rstrip("\r\n") + log.line_end for start, end in bounds)
    return "\n".join([*lines[: min(days)], f"\n{log.line_end}\n".join(sections)]) + "\n"
