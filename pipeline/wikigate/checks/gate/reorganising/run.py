"""Runs the rules for a reorganisation, and compares what it does with what its record says."""

from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname

from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.checks.gate.diff import Diff, error
from wikigate.checks.gate.reorganising.canon import Canon
from wikigate.checks.gate.reorganising.content import Holdings, content_findings
from wikigate.checks.gate.reorganising.fields import field_findings
from wikigate.checks.gate.reorganising.lineage import Lineage
from wikigate.checks.gate.reorganising.links import hidden_word_findings, is_emptied, link_findings
from wikigate.checks.gate.reorganising.listings import listing_findings
from wikigate.finding import Finding
from wikigate.wiki.blocks import blocks_of, title_heading
from wikigate.wiki.layout import name_key
from wikigate.wiki.page import Page


def company_findings(diff: Diff) -> Iterator[Finding]:
    """Beside another record it earns no leeway: the rules for an ingest apply to everything."""
    for record in diff.records if len(diff.records) > 1 else ():
        if record.operation:
            message = "a reorganisation is a change of its own. Propose it apart from the rest."
            yield error("record", record.path(diff.layout), message)


def reorganisation_findings(diff: Diff, operation: Reorganisation) -> Iterator[Finding]:
    lineage = Lineage(diff)
    canon = Canon(diff, lineage)
    olds = {path: canon.of(page, canon.before) for path, page in lineage.old.items()}
    news = {path: canon.of(page, canon.after) for path, page in lineage.new.items()}
    families: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, pages in enumerate((olds, news)):
        for path in pages:
            families[lineage.family(path)][side].append(path)
    for before, after in families.values():
        leads = _leads([*(olds[path] for path in before), *(news[path] for path in after)])
        held = Holdings([(lineage.old[path], olds[path]) for path in before], leads)
        holds = Holdings([(lineage.new[path], news[path]) for path in after], leads)
        yield from content_findings(diff, canon, held, holds)
        yield from field_findings(diff, [olds[p] for p in before], [news[p] for p in after])
    for path in sorted(olds.keys() - news.keys() - lineage.moved.keys()):
        yield error("text-lost", path, "a change never deletes a page. Restore it.")
    yield from link_findings(diff, lineage, canon)
    yield from hidden_word_findings(diff, canon)
    yield from listing_findings(diff, canon, operation)

    if operation.action not in diff.contract.operations.page:
        message = f"the contract does not allow `page {operation.action}`."
        yield error("operation", diff.records[0].path(diff.layout), message)
    deeds = [(origin, "has a page split off", {"split"}) for origin in lineage.split.values()]
    for path, old in olds.items():
        if new := news.get(lineage.moved.get(path, path)):
            deeds += [(path, *deed) for deed in _deeds(diff, old, new, path == operation.page)]
    deeds += [(path, deed, set()) for path, deed in _departures(diff, lineage, operation)]
    for path, deed, actions in deeds:
        is_named = path in operation.paths or operation.action == "migrate"
        if operation.action not in actions or not is_named:
            message = f"this page {deed}, which is not what the record and the review say."
            yield error("operation", path, message)


def _leads(pages: list[Page]) -> set[str]:
    """The keys of their titles, and of the headings that stand for those."""
    headings = (heading.text for heading in map(title_heading, pages) if heading)
    return set(map(name_key, [*headings, *(page.title for page in pages)]))


def _deeds(diff: Diff, old: Page, new: Page, is_main: bool) -> Iterator[tuple[str, set[str]]]:
    """What was done to a page besides repairing its links, and the operations that do that."""
    if dirname(old.path) != dirname(new.path):
        yield "changes folder", {"migrate"}
    elif old.path != new.path or old.title != new.title:
        yield "is renamed", {"rename"}
    if old.body_start and old.field("type") != new.field("type"):
        yield "changes type", {"migrate"}
    if (old.is_retired, old.successor) != (new.is_retired, new.successor):
        actions = {"retire", "merge"} if is_emptied(new) else {"retire"}
        yield "is retired", actions if is_main and not old.is_retired else set()
    if any(old.values(name) != new.values(name) for name in diff.contract.relations):
        yield "gains a relation", {"link", "merge"}
    if _substance(old) != _substance(new):
        yield "has its content moved", {"merge", "split", "tidy"}


def _departures(
    diff: Diff, lineage: Lineage, operation: Reorganisation
) -> Iterator[tuple[str, str]]:
    """Where the files show the record's action with another title, successor or relation."""
    for path in lineage.split:
        page = lineage.new[path]
        if page.title != operation.title or len(lineage.split) > 1:
            yield path, f"is split off as “{page.title}”"
        if page.is_retired or page.successor:
            yield path, "is retired from the start"
    old = lineage.old.get(operation.page)
    new = lineage.new.get(lineage.moved.get(operation.page, operation.page))
    if not (old and new):
        return
    if operation.action == "rename" and new.title != operation.title:
        yield new.path, f"is renamed “{new.title}”"
    if new.is_retired and new.successor not in (operation.other, old.successor):
        yield new.path, f"is replaced by {new.successor}"
    for relation in diff.contract.relations if operation.action == "link" else ():
        for target in set(new.texts(relation)) - set(old.texts(relation)):
            found = relation, diff.layout.resolve(new.path, target)
            if found != (operation.relation, operation.other):
                yield new.path, f"gains `{relation}: {target}`"


def _substance(page: Page) -> list[str]:
    return [block.text for block in blocks_of(page) if block.kind in ("claim", "text")]
