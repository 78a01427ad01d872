"""`page tidy`: one section per heading, each claim once, and claims in their sources' order."""

from itertools import groupby

from wikigate.changes.reorganising.folding import fold
from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.changes.reorganising.outline import Outline
from wikigate.changes.reorganising.workbench import SIGNPOST_HEADING, Workbench
from wikigate.errors import RefusedError
from wikigate.wiki.blocks import Block
from wikigate.wiki.layout import name_key


def tidy(bench: Workbench, operation: Reorganisation) -> str:
    page = bench.live_page(operation.page)
    outline = Outline(page)
    untouched = outline.result().text
    sections, outline.sections = outline.sections[1:], outline.sections[:1]
    for section in sections:
        outline.take(section)
    if len(outline.sections) <= len(sections):
        bench.note("Reordered", "Sections with the same heading are joined.", page.path)
    first = [name_key(outline.named(title)[0].title) for title in operation.sections]
    fold(bench, outline)
    for section in outline.sections:
        ordered = _in_source_order(section.blocks)
        if ordered != section.blocks:
            where = f"under “{section.title}”" if section.title else "of the lead"
            bench.note("Reordered", f"The claims {where} follow their sources.", page.path)
        section.blocks = ordered
    before = list(outline.sections)
    put_signposts_last(outline)
    rank = {key: at for at, key in enumerate(["", *first])}
    outline.sections.sort(key=lambda section: rank.get(name_key(section.title), len(rank)))
    if outline.sections != before:
        order = "; ".join(section.title for section in outline.sections[1:])
        bench.note("Reordered", f"The sections are now: {order}.", page.path)
    if outline.result().text == untouched:
        raise RefusedError(f"{page.path} is tidy already.")
    bench.draft.save(outline.result())
    bench.homes[page.path] = [page.path]
    return f"Tidy {page.title}"


def put_signposts_last(outline: Outline) -> None:
    """Sections that only lead to other pages close the page."""
    sections = [s for s in outline.sections[1:] if s.blocks or s.title != SIGNPOST_HEADING]
    sections.sort(key=lambda section: {block.kind for block in section.blocks} == {"signpost"})
    outline.sections[1:] = sections


def _in_source_order(blocks: list[Block]) -> list[Block]:
    """No claim passes a person's paragraph, a table or a subheading."""
    sources: dict[str, int] = {}
    places = {}
    for block in blocks:
        if block.claim:
            cited = block.claim.citations[0]
            places[id(block)] = sources.setdefault(cited.evidence, len(sources)), cited.lines[0]
    runs = groupby(blocks, lambda block: block.claim is None)
    return [b for _, run in runs for b in sorted(run, key=lambda b: places.get(id(b), (0, 0)))]
