"""Keeps a model's pages few and distinct, without losing a claim."""

from collections import defaultdict
from itertools import islice

from wikigate.changes.draft import Draft
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan, Note
from wikigate.planning.joining import joined
from wikigate.sources.evidence import Evidence
from wikigate.wiki.subjects import run_together, singular_words, subject_key

# A sentence is about what it names in its first few characters.
_OPENING = 20


def _position(page: CheckedPage, text: str) -> int | None:
    """Where the text first names the page's subject."""
    words = run_together(singular_words(text))
    places = [words.find(subject_key(name)) for name in (page.title, *page.aliases)]
    return min((place for place in places if place >= 0), default=None)


def pruned(plan: CheckedPlan, draft: Draft, evidence: Evidence) -> CheckedPlan:
    summary_type = draft.contract.summary_type
    plan = _once_each(plan, summary_type)
    subjects = [page for page in plan.pages if page.type != summary_type]
    passing = [page for page in subjects if _is_passing_mention(page, draft, evidence)]
    homes = [page for page in subjects if page not in passing]
    pages, notes = [page for page in plan.pages if page not in passing], []
    for page in passing:
        for claim in page.claims:
            named = (home for home in homes if _position(home, claim.text) is not None)
            home = next(named, CheckedPage(title="", type=summary_type))
            pages.append(home.model_copy(update={"claims": (claim,)}))
        reason = "the source mentions it only in passing"
        notes.append(Note(what=f"A page on “{page.title}”", reason=reason))
    changed = {"pages": tuple(pages), "left_out": (*plan.left_out, *notes)}
    return joined(plan.model_copy(update=changed), summary_type=summary_type)


def _once_each(plan: CheckedPlan, summary_type: str) -> CheckedPlan:
    """A sentence given to several subjects stays with the one that it names first."""
    holders = defaultdict(list)
    for page, claim in plan.claims():
        if claim.is_written and page.type != summary_type:
            position = _position(page, claim.text)
            holders[claim.id].append(
                (position is None, position or 0, -len(page.title), page.title)
            )

    def kept(page: CheckedPage, claim: CheckedClaim) -> CheckedClaim | None:
        is_spare = claim.is_written and page.type != summary_type
        return None if is_spare and min(holders[claim.id])[-1] != page.title else claim

    return plan.with_claims(kept)


def _is_passing_mention(page: CheckedPage, draft: Draft, evidence: Evidence) -> bool:
    written = [claim for claim in page.claims if claim.is_written]
    if len(written) > 1 or (page.claims and not written) or draft.subject(page.title, page.aliases):
        return False
    position = _position(page, written[0].text) if written else None
    if position is not None and position <= _OPENING:
        return False
    names = [name.casefold() for name in (page.title, *page.aliases)]
    mentions = (line for line in evidence.lines[1:] if any(n in line.casefold() for n in names))
    return not written or next(islice(mentions, 1, None), None) is None
