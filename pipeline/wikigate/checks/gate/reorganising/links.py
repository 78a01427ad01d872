"""Links still lead somewhere, and indexes and the log keep their lines."""

from collections import Counter
from collections.abc import Iterator

from wikigate.changes.reorganising.workbench import may_point_at
from wikigate.checks.claims import content_words
from wikigate.checks.gate.diff import Diff, error
from wikigate.checks.gate.reorganising.canon import Canon
from wikigate.checks.gate.reorganising.lineage import Lineage
from wikigate.finding import Finding
from wikigate.phrases import clipped
from wikigate.wiki.blocks import blocks_of
from wikigate.wiki.listings import ROOT_INDEX
from wikigate.wiki.markup import plain
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import read_text


def is_emptied(page: Page) -> bool:
    return not any(block.kind in ("claim", "text") for block in blocks_of(page))


def link_findings(diff: Diff, lineage: Lineage, canon: Canon) -> Iterator[Finding]:
    """Unlike lint's, these findings cannot be switched off."""
    changed = [
        path for path in filter(diff.layout.is_markdown, diff.paths) if diff.base.exists(path)
    ]
    gone = {path for path in changed if not diff.head.exists(path)}
    merged = {
        p
        for p in lineage.superseded
        if is_emptied(lineage.new[p]) and not is_emptied(lineage.old[p])
    }
    for path in canon.after.markdown:
        text = read_text(diff.head, path) or ""
        if not may_point_at(text, changed):
            continue
        page = Page(path, text, diff.layout)
        pointers = canon.after.found(page)
        # A wikilink to a file that is gone leads nowhere in the newer tree.
        resolved = {pointer.written for pointer in pointers}
        pointers += (
            [p for p in canon.before.found(page) if p.written not in resolved] if gone else []
        )
        for pointer in pointers:
            old, new = (
                side.page(pointer.path) if pointer.anchor and pointer.path in lineage.old else None
                for side in (diff.before, diff.after)
            )
            lost_anchor = (
                old and new and pointer.finds_anchor_in(old) and not pointer.finds_anchor_in(new)
            )
            if (
                pointer.path in gone
                or lost_anchor
                or (pointer.path in merged and diff.layout.is_page(path))
            ):
                row = next((at for at, line in enumerate(page.lines) if pointer.written in line), 0)
                message = (
                    f"{clipped(pointer.written, 80)} has moved. Lead this link to where it is."
                )
                yield error("broken-link", path, message, row)


def listing_findings(diff: Diff, canon: Canon) -> Iterator[Finding]:
    """Lines may pass from one index to another. A new one only names and describes its page."""
    lines: list[list[tuple[str, Page, int]]] = [[], []]
    for path in filter(diff.layout.is_markdown, diff.paths):
        for found, side, pointers in zip(
            lines, (diff.before, diff.after), (canon.before, canon.after), strict=True
        ):
            if not diff.layout.is_page(path) and (page := side.page(path)):
                canonical = enumerate(canon.of(page, pointers).lines)
                found += [(line.strip(), page, row) for row, line in canonical if line.strip()]
    left = Counter(line for line, *_ in lines[1])
    for line, page, row in lines[0]:
        left[line] -= 1
        if left[line] < 0:
            message = f"“{clipped(page.lines[row], 80)}” was removed or altered. Restore it."
            yield error("text-lost", page.path, message)
    known = {line for line, *_ in lines[0]}
    for line, page, row in lines[1]:
        if (
            line not in known
            and page.path != diff.layout.log
            and _says_more(diff, canon, page, row)
        ):
            message = f"“{clipped(page.lines[row], 80)}” says more than its page's description."
            yield error("uncited", page.path, message, row)


def _says_more(diff: Diff, canon: Canon, index: Page, row: int) -> bool:
    line = Page(index.path, index.lines[row], diff.layout)
    kinds = diff.contract.page_types
    texts = [
        ROOT_INDEX,
        index.path,
        *(f"{n} {n}s {k.folder} {k.description}" for n, k in kinds.items()),
    ]
    for pointer in canon.after.found(line):
        if page := diff.after.page(pointer.path):
            texts += [page.path, page.title, page.field("description")]
    return not content_words(plain(line.text)) <= content_words(" ".join(texts))
