"""Whether a page's statements keep to what they rest on, and rest on a source at all."""

import re
from collections.abc import Callable, Iterator

from wikigate.changes.observations import Observation, Passage
from wikigate.checks.claims import check_claim, content_words, lexicon
from wikigate.checks.claims.reading import read
from wikigate.checks.claims.stance_rules import check_stance
from wikigate.checks.claims.words import word_set
from wikigate.phrases import counted
from wikigate.sources.evidence import Evidence
from wikigate.wiki.claims import FOOTNOTE
from wikigate.wiki.page import Page
from wikigate.workflows.audit.passages import Statement, passage

_QUALIFIERS = lexicon.HEDGES | word_set("""
    if unless except excluding only provided pending subject until expected estimated proposed
    planned about approximately roughly usually typically some reportedly
""")
_SUMMARISES = 0.7
_LEAST_WORDS = 4
_FIGURE = re.compile(r"\d")


def lost_qualifications(
    page: Page, own: list[Statement], evidence: Callable[[str], Evidence | None]
) -> Iterator[tuple[Observation, float]]:
    """Each claim against its lines, and the description against the claim that it shortens."""
    for statement in (found for found in own if not found.is_superseded):
        losses = []
        for cited in statement.citations:
            source = evidence(cited.evidence)
            if source and all(map(source.is_citable, cited.lines)):
                quoted = source.quote(cited.lines)
                if not _dropped(statement.text, quoted):
                    break  # One source that says it outright is enough.
                quote = passage(cited.evidence, cited.lines[0] - 1, quoted)
                losses.append(_loss(statement.passage, quote))
        else:
            yield from filter(None, losses[:1])
    words = content_words(page.field("description"))
    closest = max(own, key=lambda statement: len(words & statement.words), default=None)
    if closest and len(words & closest.words) >= max(_SUMMARISES * len(words), _LEAST_WORDS):
        rows = (row for row, line in enumerate(page.lines) if line.startswith("description"))
        summary = passage(page.path, next(rows, 0), page.field("description"))
        yield from filter(None, [_loss(summary, closest.passage)])


def _dropped(short: str, full: str) -> list[str]:
    said, source = (set(re.findall(r"\w+", text.lower())) for text in (short, full))
    return sorted(_QUALIFIERS & source - said)


def _loss(short: Passage, full: Passage) -> tuple[Observation, float] | None:
    if not (dropped := _dropped(short.text, full.text)):
        return None
    is_doubted = check_claim(short.text, [full.text], [1]).status != "supported"
    is_sure = is_doubted and any(check_stance(read(short.text), read(full.text)))
    message = f"The first passage leaves out the “{dropped[0]}” of the second."
    found = Observation(kind="lost-qualification", message=message, passages=(short, full))
    return found, 1 if is_sure else 0.5


def without_evidence(
    page: Page, own: list[Statement], is_summary: Callable[[str], bool]
) -> Iterator[Observation]:
    """One finding a page, for sentences with a figure that lead to no source."""
    layout, leads = page.layout, dict[int, list[str | None]]()
    for link in page.links:
        leads.setdefault(link.row, []).append(layout.resolve(page.path, link.target))
    resources = {str(e.get("id")).casefold(): str(e.get("resource", "")) for e in page.sources}

    def is_primary(path: str | None) -> bool:
        return path is None or not layout.is_markdown(path) or is_summary(path)

    def notes(row: int) -> list[str]:
        return [label.casefold() for label in FOOTNOTE.findall(page.prose[row])]

    def is_sourced(row: int) -> bool:
        named = (layout.resolve(page.path, resources[n]) for n in notes(row) if resources.get(n))
        rows = [page.footnotes[label] for label in notes(row) if label in page.footnotes]
        # A footnote without a link names a book or the like.
        paths = [*named, *leads.get(row, ()), *(p for r in rows for p in leads.get(r, [None]))]
        return "^[" in page.prose[row] or any(map(is_primary, paths))

    # A page that cites no claim singly may name its sources as a whole, or by the paragraph.
    names_sources = page.footnotes or {"resource", "sources", "source"} & page.fields.keys()
    is_covered = not page.claims and names_sources
    loose = [
        found
        for found in own
        if not (found.citations or is_sourced(found.row))
        if notes(found.row) or not is_covered
        if _FIGURE.search(found.text) and len(found.words) >= _LEAST_WORDS
    ]
    if loose:
        rows = [page.footnotes[n] for n in notes(loose[0].row) if n in page.footnotes][:1]
        basis = [passage(page.path, row, page.prose[row]) for row in rows]
        what = "rests only on another page of the wiki" if basis else "cites no source"
        more = f", like {counted(len(loose) - 1, 'other sentence')} here" * (len(loose) > 1)
        passages = (loose[0].passage, *basis)
        yield Observation(kind="no-evidence", message=f"This {what}{more}.", passages=passages)
