"""Carries an open change over to the lines that a newer reader gets from its sources."""

import re
from collections.abc import Mapping

from wikigate.changes.plan import CheckedClaim, CheckedPlan
from wikigate.changes.record import Record, SourceEntry
from wikigate.changes.withdrawing.relocating import surviving_lines
from wikigate.planning.citing import refused
from wikigate.sources.evidence import Evidence
from wikigate.wiki.claims import quote_hash

_READ_AGAIN = "{} was read again by a newer reader, and the citations follow its lines."
_LINES_GONE = "a newer reader does not find the lines that it cited"


def reread(record: Record, old: Mapping[str, Evidence], new: Mapping[str, Evidence]) -> Record:
    """A part or a correction is left as it is: the lines that it need not plan may differ too."""
    entries, notes = [], record.notes
    for entry in record.sources:
        if entry.path in new and entry.plan and not (entry.is_partial or entry.unchanged):
            carried = _reread(entry, entry.plan, old[entry.path], new[entry.path])
            notes += (_READ_AGAIN.format(entry.path),) if carried else ()
            entry = carried or entry
        entries.append(entry)
    return record.model_copy(update={"sources": tuple(entries), "notes": notes})


def _bare(evidence: Evidence) -> Evidence:
    """Each line's words alone, since readers differ most in the markup that they leave."""
    bare = (
        line if line.startswith("@") else " ".join(re.findall(r"[^\W_]+", line))
        for line in evidence.lines
    )
    return Evidence(tuple(bare))


def _reread(
    entry: SourceEntry, plan: CheckedPlan, old: Evidence, new: Evidence
) -> SourceEntry | None:
    """None if that would cost a claim: planning the source again may well keep it."""
    moved = surviving_lines(_bare(old), _bare(new)) | surviving_lines(old, new)
    needed = {number for _, claim in plan.claims() if claim.is_written for number in claim.lines}
    if not all(number in moved for number in filter(old.is_citable, needed)):
        return None

    def followed(claim: CheckedClaim) -> CheckedClaim:
        cited = list(filter(old.is_citable, claim.lines))
        if not all(number in moved for number in cited):
            claim = claim.model_copy(update={"lines": (), "excerpt": (), "kept_by": ""})
            return refused(claim, _LINES_GONE)
        lines = tuple(sorted(moved[number] for number in cited))
        excerpt = tuple(moved[number] for number in claim.excerpt if number in moved)
        return claim.model_copy(
            update={"lines": lines, "excerpt": excerpt, "quote_hash": quote_hash(new, lines)}
        )

    changed = {
        "reader": new.reader,
        "lines": (2, len(new.lines)),
        "total_lines": len(new.lines),
        "plan": plan.with_claims(lambda _, claim: followed(claim)),
    }
    return entry.model_copy(update=changed)
