"""`page split`: chosen sections and claims leave a page for a new one."""

import posixpath

from wikigate.changes.descriptions import neutral_description
from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.changes.reorganising.outline import Outline, Section
from wikigate.changes.reorganising.workbench import Workbench
from wikigate.errors import RefusedError
from wikigate.wiki.blocks import Block
from wikigate.wiki.frontmatter import new_frontmatter, with_item_replaced
from wikigate.wiki.layout import name_key
from wikigate.wiki.markup import escape
from wikigate.wiki.page import Page


def split(bench: Workbench, operation: Reorganisation, stamp: dict[str, str]) -> str:
    old, title = bench.subject_page(operation.page), operation.title
    kind, folder = _kind_and_folder(bench, old, operation.type)
    path, rest = bench.free_path(folder, title, old), Outline(old)
    leaving = _take_out(rest, operation)
    if not any(block.kind in ("claim", "text") for block in rest.blocks):
        raise RefusedError(f"That would leave {old.path} empty. Use `wikigate page rename`.")

    # The new page is written at the old one's path first, so that its links mean the same.
    new = Outline(Page(old.path, f"# {escape(title)}\n", bench.layout))
    for section in leaving:
        is_lead = name_key(section.title) == name_key(title)
        new.take(Section(blocks=section.blocks) if is_lead else section)
    new.definitions = _used(rest.definitions, new)
    staying = _used(rest.definitions, rest)
    gone = [b for b in new.definitions if b not in staying]
    rest.definitions = [block for block in rest.definitions if block not in gone]

    settings = bench.contract.page_types[kind]
    fields = {"type": kind, "title": title, "description": neutral_description(title)}
    inherited = {key: old.fields.get(key) for key in settings.required if key not in fields}
    sources = _entries(old, new.definitions)
    more = {**inherited, **settings.defaults, "generated": stamp, "sources": sources}
    text = new_frontmatter({**fields, **more, **fields}) + "\n" + new.result().text
    created = bench.rebased(Page(old.path, text, bench.layout), path)
    remaining = rest.result()
    for entry in _entries(old, gone):
        remaining = with_item_replaced(remaining, "sources", entry, None)
    bench.draft.save(bench.with_signpost(remaining, created))
    bench.draft.save(bench.with_signpost(created, old))
    bench.homes[old.path] = [old.path, path]
    for statement in created.statements:
        bench.note("Moved", f"“{statement.text}”", path)
    return f"Split {title} from {old.title}"


def _kind_and_folder(bench: Workbench, old: Page, wanted: str) -> tuple[str, str]:
    contract = bench.contract
    allowed = [name for name in contract.page_types if name != contract.summary_type]
    kind = contract.type_named(wanted or old.field("type"))
    if wanted and kind not in allowed:
        raise RefusedError(f"The new page cannot be a {wanted}. Use one of {', '.join(allowed)}.")
    if kind and wanted:
        return kind, bench.layout.in_wiki(contract.page_types[kind].folder)
    return kind or contract.subject_types[0], posixpath.dirname(old.path)


def _take_out(outline: Outline, operation: Reorganisation) -> list[Section]:
    """A statement takes along the paragraph, list or dispute that it is part of."""
    page = outline.page
    whole = {id(section) for title in operation.sections for section in outline.named(title)}
    if missing := set(operation.claims) - {found.id for found in page.statements}:
        raise RefusedError(f"{page.path} no longer has the claim {min(missing)}. Split it afresh.")
    rows = {found.row for found in page.statements if found.id in operation.claims}
    leaving, staying = [], []
    for section in outline.sections:
        chosen = [block for block in section.blocks if not rows.isdisjoint(block.rows)]
        if id(section) in whole or (section.heading and chosen and chosen == section.blocks):
            leaving.append(section)
            continue
        if chosen:
            leaving.append(
                Section(section.title, section.heading, _with_subheadings(section, chosen))
            )
        section.blocks = [block for block in section.blocks if rows.isdisjoint(block.rows)]
        staying.append(section)
    if not any(section.blocks for section in leaving):
        raise RefusedError("That would move nothing. Choose what goes with --section or --claim.")
    outline.sections = staying
    return leaving


def _with_subheadings(section: Section, chosen: list[Block]) -> list[Block]:
    """A subheading such as "Rejected" is part of what a statement means, so it is copied."""
    blocks, above = list[Block](), list[Block]()
    for block in section.blocks:
        if block.kind == "heading":
            above = [block]
        elif block in chosen:
            blocks += [*above, block]
            above = []
    return blocks


def _used(definitions: list[Block], outline: Outline) -> list[Block]:
    """Those that the text refers to, and those that they refer to in turn."""
    headings = (section.heading for section in outline.sections if section.heading)
    newest, labels = [*outline.opening, *headings, *outline.blocks], set()
    while newest:
        text = "\n".join(block.text for block in newest).casefold()
        newest = [b for b in definitions if b.label not in labels and f"[{b.label}]" in text]
        labels |= {block.label for block in newest}
    return [block for block in definitions if block.label in labels]


def _entries(page: Page, definitions: list[Block]) -> list[dict[str, object]]:
    labels = {block.label for block in definitions}
    return [entry for entry in page.sources if f"^{entry.get('id')}".casefold() in labels]
