"""`page rename`, `retire` and `link`: changes to what a page is called and how it stands."""

import posixpath

from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.changes.reorganising.workbench import Workbench
from wikigate.errors import RefusedError
from wikigate.phrases import counted
from wikigate.wiki.body import BodyEdit
from wikigate.wiki.frontmatter import with_item_replaced
from wikigate.wiki.layout import relative_link
from wikigate.wiki.markup import escape, link
from wikigate.wiki.page import SUCCESSOR_KEY, Page


def rename(bench: Workbench, operation: Reorganisation) -> str:
    old, title = bench.live_page(operation.page), operation.title
    path = bench.free_path(posixpath.dirname(old.path), title, old, moves=True)
    if (title, path) == (old.title, old.path):
        raise RefusedError(f"{old.path} has that title already.")
    edit = BodyEdit(old)
    for heading in old.headings[:1]:
        if (heading.level, heading.text) == (1, old.title):
            edit.replace_row(heading.row, f"# {escape(title)}")
    former = [old.title] if old.title != title else []
    page = bench.with_fields(edit.result(), title=title, aliases=former)
    if title in page.values("aliases"):
        page = with_item_replaced(page, "aliases", title, None)
    bench.move(page, path)
    if former:
        bench.note("Renamed", f"“{old.title}” stays as an alias, so ingests find the page.", path)
    return f"Rename {old.title} to {title}"


def retire(bench: Workbench, operation: Reorganisation) -> str:
    old = bench.live_page(operation.page)
    page = bench.with_fields(old, status="deprecated")
    if operation.other:
        successor = _another(bench.subject_page(operation.other), old)
        target = relative_link(old.path, successor.path)
        page = bench.with_fields(page, **{SUCCESSOR_KEY: target})
        titled = (heading.row + 1 for heading in page.headings[:1] if heading.level == 1)
        row, lines = next(titled, page.body_start), list(page.lines)
        note = ["", f"Replaced by {link(successor.title, target)}."]
        note += [""] if "".join(lines[row : row + 1]).strip() else []
        lines[row:row] = [line + page.line_end for line in note]
        page = Page(page.path, "\n".join(lines), page.layout)
        bench.note("Retired", f"Later ingests land on {successor.title}.", successor.path)
    bench.draft.save(page)
    kept = counted(len(old.claims), "claim")
    bench.note("Retired", f"{old.title} keeps its {kept}, and leaves search.", old.path)
    return f"Retire {old.title}"


def relate(bench: Workbench, operation: Reorganisation) -> str:
    page, relation = bench.live_page(operation.page), operation.relation
    other = _another(bench.page(operation.other), page)
    if relation not in bench.contract.relations:
        known = ", ".join(bench.contract.relations) or "none"
        raise RefusedError(f"The contract has no relation {relation}. It has: {known}.")
    if other.path in (bench.layout.resolve(page.path, text) for text in page.texts(relation)):
        raise RefusedError(f"{page.path} has that link already.")
    linked = bench.with_fields(page, **{relation: [relative_link(page.path, other.path)]})
    bench.draft.save(bench.with_signpost(linked, other))
    bench.note("Linked", f"{relation}: {bench.contract.relations[relation]}", page.path)
    return f"Link {page.title}: {relation} {other.title}"


def _another(other: Page, page: Page) -> Page:
    if other.path == page.path:
        raise RefusedError(f"Both names lead to {page.path}. Name two pages, by path if need be.")
    return other
