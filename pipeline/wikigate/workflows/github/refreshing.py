"""Refreshes the changes that people are looking at, approved ones first."""

from collections.abc import Callable, Iterable, Iterator

from wikigate.planning.choice import Models
from wikigate.workflows.github.publishing import Published, publish
from wikigate.workflows.github.session import PostponedError, Session
from wikigate.workflows.reviewing.refresh import Refreshed, has_wiki_moved, refresh_one
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.ledger import Ledger


def refresh_pulls(
    session: Session, models: Callable[[], Models], everything: bool = False
) -> tuple[list[Refreshed], Published]:
    """Approved branches are pushed before the rest are worked on: someone waits for them."""
    ledger = Ledger(session.workspace)
    results = [
        Refreshed(change.branch, "superseded", why) for change, why in ledger.changes.superseded
    ]
    changes = session.placed(c for c in ledger.changes.open if c.pushed or everything)
    approved = [c for c in changes if needs_refresh(session, c) and session.is_approved(c)]
    results += refreshed(session, approved, models)
    if approved and len(approved) < len(changes):
        publish(session, [change.branch for change in approved], others="none")
    results += refreshed(session, (c for c in changes if c not in approved), models)
    published = publish(session, others="all" if everything else "pushed")
    _explain(session, results, published)
    current = {result.branch for result in results if result.outcome == "current"}
    for change in (c for c in changes if c.branch in current and needs_refresh(session, c)):
        with published.optional(f"{change.branch} will be compared with the wiki again."):
            session.note_compared(change)
    return results, published


def needs_refresh(session: Session, change: Change) -> bool:
    return has_wiki_moved(session.workspace, change) and not session.is_compared(change)


def refreshed(
    session: Session, changes: Iterable[Change], models: Callable[[], Models]
) -> Iterator[Refreshed]:
    for change in changes:
        if not needs_refresh(session, change):
            yield Refreshed(change.branch, "current")
            continue
        try:
            yield refresh_one(session.workspace, change, session.models_for(change, models))
        except PostponedError:
            session.postponed.add(change.branch)


def _explain(session: Session, results: Iterable[Refreshed], published: Published) -> None:
    """Says on each pull request, once, why a refresh left it alone."""
    for result in (result for result in results if result.outcome == "left alone"):
        pull = session.pulls.get(result.branch)
        is_shared = not session.repository.checkout_of(result.branch)
        if pull and is_shared:
            with published.optional(f"{pull.url} was not told why it is not refreshed."):
                session.say_once(pull, f"Not refreshed. {result.reason}", result.reason)
