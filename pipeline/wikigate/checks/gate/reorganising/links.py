"""Links still lead somewhere, and no new words hide in them."""

from collections.abc import Iterator

from wikigate.changes.reorganising.workbench import may_point_at
from wikigate.checks.gate.diff import Diff, error
from wikigate.checks.gate.reorganising.canon import Canon
from wikigate.checks.gate.reorganising.lineage import Lineage
from wikigate.finding import Finding
from wikigate.phrases import clipped
from wikigate.wiki.blocks import blocks_of
from wikigate.wiki.page import Page
from wikigate.wiki.pointers import Pointers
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
        text = read_text(diff.after.snapshot, path) or ""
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


def hidden_word_findings(diff: Diff, canon: Canon) -> Iterator[Finding]:
    """Anchors and footnote labels are not compared with the text, so none may be new."""

    def words(page: Page, pointers: Pointers) -> set[str]:
        # A merge numbers a label that both pages use.
        labels = {f"[^{label.rstrip('-0123456789')}]" for label in page.footnotes}
        return labels | {pointer.anchor for pointer in pointers.found(page) if pointer.anchor}

    paths = list(filter(diff.layout.is_markdown, diff.paths))
    olds = filter(None, map(diff.before.page, paths))
    known = {word for page in olds for word in words(page, canon.before)}
    for page in filter(None, map(diff.after.page, paths)):
        for word in sorted(words(page, canon.after) - known):
            message = f"“{clipped(word, 80)}” is new. A reorganisation only moves things."
            yield error("uncited", page.path, message)
