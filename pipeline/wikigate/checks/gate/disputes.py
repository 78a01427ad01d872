"""A disagreement stays in view until a person's decision, in the record, settles it."""

from collections.abc import Iterator

from wikigate.checks.gate.diff import Diff, error
from wikigate.finding import Finding
from wikigate.wiki.page import DISPUTE_OPENING, Page

_FIX = "Restore it, or settle it with `wikigate prefer`."


def _blocks(page: Page) -> list[tuple[bool, set[str]]]:
    """Whether each block is still open, and the ids of its statements."""
    return [
        (
            page.prose[rows.start] == DISPUTE_OPENING[0],
            {s.id for s in page.statements if s.row in rows},
        )
        for rows in page.disputes
    ]


def dispute_findings(diff: Diff) -> Iterator[Finding]:
    decided = {
        party
        for record in diff.records
        for *_, claim in record.claims()
        for party in (claim.id, claim.disputes)
        if claim.preferred
    }
    for old, new in diff.pages():
        before, after = _blocks(old), _blocks(new)
        # A choice of one claim is a choice against every other in its block.
        chosen = decided.union(*(ids for _, ids in after if ids & decided))
        remaining = {statement.id for statement in new.statements} if before else set()
        for was_open, ids in before:
            left = ids & remaining
            if len(left) > 1 and not any(
                left <= now and (is_open >= was_open or left <= chosen) for is_open, now in after
            ):
                yield error("dispute", new.path, f"a disagreement is no longer shown. {_FIX}")
        settled = {one for is_open, ids in after if not is_open for one in ids}
        settled -= {one for is_open, ids in before if not is_open for one in ids}
        marked = {c.id for c in new.claims if c.is_superseded} - {
            c.id for c in old.claims if c.is_superseded
        }
        if (settled | marked) - chosen:
            yield error("dispute", new.path, f"the record holds no decision on this claim. {_FIX}")
