"""A record without its plans, which are nearly all of it, for those who read thousands."""

import re

from wikigate.changes.record import Record, parse_record
from wikigate.wiki.snapshot import Snapshot, read_text

# A plan as `Record.serialize` lays it out. One in any other layout is simply read.
_PLAN = re.compile(r"\n  plan:(?:\n(?:   [^\n]*+)?(?=\n))++(?=\n(?:[a-z-]|  [a-z]|\Z))")


def read_record_in_brief(snapshot: Snapshot, path: str) -> Record:
    return parse_record(_PLAN.sub(_emptied, read_text(snapshot, path) or ""), path)


def _emptied(plan: re.Match[str]) -> str:
    # The line breaks stay, so that a mistake further down is given its true line.
    return "\n  plan: {source: ''}" + "\n" * (plan[0].count("\n") - 1)
