"""`page merge`: one page's content joins another's, and a signpost stays in its place."""

import re
from itertools import count
from typing import Any

from wikigate.changes.reorganising.folding import fold
from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.changes.reorganising.outline import Outline, Section
from wikigate.changes.reorganising.tidying import put_signposts_last
from wikigate.changes.reorganising.workbench import Workbench
from wikigate.errors import RefusedError
from wikigate.phrases import counted
from wikigate.wiki.blocks import Block, blocks_of, with_labels, without_links_to
from wikigate.wiki.frontmatter import with_field
from wikigate.wiki.layout import relative_link
from wikigate.wiki.markup import link
from wikigate.wiki.page import SUCCESSOR_KEY, Page


def merge(bench: Workbench, operation: Reorganisation) -> str:
    old, target = bench.subject_page(operation.page), bench.subject_page(operation.other)
    if old.path == target.path:
        raise RefusedError(f"Both names lead to {old.path}. Name two pages, by path if need be.")
    arriving = bench.rebased(old, target.path)
    labels = _labels(arriving, target)
    arriving = with_labels(arriving, labels)
    target = _with_fields_of(bench, target, arriving, old.title, labels)

    theirs, outline = Outline(_unlinked(arriving, old)), Outline(_unlinked(target, old))
    outline.take(Section(blocks=theirs.opening[:-1]))
    for section in theirs.sections:
        outline.take(section)
    defined = {block.label for block in outline.definitions}
    outline.definitions += [block for block in theirs.definitions if block.label not in defined]
    fold(bench, outline)
    put_signposts_last(outline)
    bench.draft.save(outline.result())
    bench.homes |= {old.path: [target.path], target.path: [target.path]}
    bench.draft.save(_signpost(bench, old, target))
    moved = f"{counted(len(old.claims), 'claim')} and {counted(len(old.remarks), 'other sentence')}"
    bench.note("Moved", f"{moved} from {old.title} to {target.title}.", target.path)
    bench.note("Retired", f"{old.title} stays as a signpost, and its names lead on.", old.path)
    return f"Merge {old.title} into {target.title}"


def _definitions(page: Page) -> dict[str, Block]:
    return {block.label: block for block in blocks_of(page) if block.kind == "definition"}


def _meaning(page: Page, block: Block) -> tuple[str, list[dict[str, Any]]]:
    entries = [e for e in page.sources if f"^{e.get('id')}".casefold() == block.label]
    rest = [{k: v for k, v in entry.items() if k not in ("id", "title")} for entry in entries]
    return block.text.partition("]:")[2].strip(), rest


def _labels(arriving: Page, target: Page) -> dict[str, str]:
    """Each arriving footnote's label: the target's for the same thing, or else one that is free."""
    own, theirs = _definitions(target), _definitions(arriving)
    known = {
        repr(_meaning(target, block)): label for label, block in own.items() if label[0] == "^"
    }
    taken = {*own, *(f"^{entry.get('id')}".casefold() for entry in target.sources)}
    labels = {}
    for label, block in theirs.items():
        meaning = _meaning(arriving, block)
        if not label.startswith("^"):
            if label in own and _meaning(target, own[label]) != meaning:
                raise RefusedError(f"The two pages define [{label}] differently. Rename one label.")
        elif repr(meaning) in known:
            labels[label[1:]] = known[repr(meaning)][1:]
        elif label in taken:
            numbered = (f"{label}-{number}" for number in count(2))
            free = next(name for name in numbered if name not in taken and name not in theirs)
            taken.add(free)
            labels[label[1:]] = free[1:]
    return labels


def _unlinked(page: Page, old: Page) -> Page:
    """Links between the two pages would lead from the merged page to itself."""
    targets = {relative_link(page.path, path) for path in (old.path, page.path)}
    lines = list(page.lines)
    for row, target in ((row, target) for row in page.prose for target in targets):
        lines[row] = without_links_to(lines[row], target)
    ending = re.compile("|".join(rf"\]\({re.escape(target)}\)$" for target in targets))
    spent = {b.rows[0] for b in blocks_of(page) if b.kind == "signpost" and ending.search(b.text)}
    text = "\n".join(line for row, line in enumerate(lines) if row not in spent)
    return Page(page.path, text, page.layout)


def _with_fields_of(
    bench: Workbench, target: Page, arriving: Page, title: str, labels: dict[str, str]
) -> Page:
    known = {str(entry.get("id")).casefold() for entry in target.sources}
    sources = []
    for entry in arriving.values("sources"):
        label = labels.get(str(entry.get("id")).casefold()) if isinstance(entry, dict) else None
        if label not in known:
            sources.append({**entry, "id": label} if label else entry)
    names = [n for n in (title, *arriving.texts("aliases")) if n != target.title]
    lists = {key: arriving.values(key) for key in ("tags", *bench.contract.relations)}
    return bench.with_fields(target, aliases=names, sources=sources, **lists)


def _signpost(bench: Workbench, old: Page, target: Page) -> Page:
    """It keeps the rest of its frontmatter, such as its description and who verified it."""
    successor = relative_link(old.path, target.path)
    page = with_field(with_field(old, "aliases", None), "sources", None)
    outline = Outline(bench.with_fields(page, status="deprecated", **{SUCCESSOR_KEY: successor}))
    note = Block("signpost", range(0), (f"Merged into {link(target.title, successor)}.",))
    outline.opening, outline.definitions = outline.opening[-1:], []
    outline.sections = [Section(blocks=[note])]
    return outline.result()
