"""A page as the statements that an answer can be made of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from wikigate.checks.claims import addresses_model, check_claim
from wikigate.reading.answering.answer import Citation
from wikigate.reading.citations import quotes_of
from wikigate.reading.opening.library import OpenWiki
from wikigate.sources.sentences import split_sentences
from wikigate.sources.wrapping import join_lines
from wikigate.wiki.claims import FOOTNOTE, SUPERSEDED, PageClaim, prefix_length
from wikigate.wiki.markup import one_line, plain
from wikigate.wiki.page import DISPUTE_OPENING, Page, is_scaffolding
from wikigate.wiki.references import WIKILINK

_TABLE_RULE = re.compile(r"\|? ?:?-+:? ?(?:\| ?:?-+:? ?)+\|?|\| ?:?-+:? ?\|")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_FILE_CITATION = re.compile(r" ?\^\[[^\[\]]{1,500}\]")
_LONGEST = 1500
_DISOWNS = re.compile(
    r"\b(?:not|no|never|rejected|withdrawn|old|former|obsolete|deprecated|superseded|propos(?:ed|als?)"
    r"|drafts?|myths?|prohibited|forbidden)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Statement:
    """`claim` is None for a sentence that cites no evidence lines."""

    wiki: OpenWiki
    page: Page
    row: int
    text: str
    section: str = ""
    claim: PageClaim | None = None

    @cached_property
    def citation(self) -> Citation:
        quotes = quotes_of(self.wiki, self.claim) if self.claim else ()
        page = self.page
        return Citation(self.wiki.name, page.path, page.title, self.row + 1, self.text, quotes)

    @property
    def cited_lines(self) -> set[tuple[str, int]]:
        citations = self.claim.citations if self.claim else ()
        return {(cited.evidence, number) for cited in citations for number in cited.lines}

    @property
    def frame(self) -> str:
        """Its list's lead-in, or a heading that disowns it: alone, it may mislead."""
        for quote in (quote for quote in self.citation.quotes if quote.lines):
            evidence, number = self.wiki.evidence(quote.evidence), quote.lines[0]
            while evidence.quote([number]).startswith("- "):
                number -= 1
            lead_in = evidence.quote([number])
            if number < quote.lines[0] and lead_in.endswith((":", "：")):
                return lead_in[:-1]
        return self.section if _DISOWNS.search(self.section) else ""

    @property
    def is_instruction(self) -> bool:
        return addresses_model(self.text)

    @cached_property
    def is_borne_out(self) -> bool:
        """False where a page was edited away from all of the lines that it cites."""
        checks = (
            check_claim(self.text, self.wiki.evidence(quote.evidence).lines, quote.lines)
            for quote in self.citation.quotes
        )
        return self.claim is None or any(check.status != "unsupported" for check in checks)


def statements_of(wiki: OpenWiki, page: Page) -> list[Statement]:
    """In the page's order, without those that a reviewer marked as superseded."""
    headings = {heading.row: heading for heading in page.headings}
    claims: dict[int, list[PageClaim]] = {}
    for claim in page.claims:
        claims.setdefault(claim.row, []).append(claim)
    found, section = [], ""
    for row, text in _blocks(page, {*headings, *claims}):
        if row in headings:
            section = headings[row].text if headings[row].level > 1 else ""
        elif not text.startswith(SUPERSEDED):
            cited = claims.get(row, [])
            found += [Statement(wiki, page, row, one_line(c.text), section, c) for c in cited]
            rest = page.prose[row][cited[-1].end :] if cited else text
            found += [Statement(wiki, page, row, one, section) for one in _sentences(rest)]
    # Where claims are cited, a description only repeats them without their evidence.
    description = "" if page.claims else page.field("description")
    return found + [Statement(wiki, page, 0, one) for one in _sentences(description)]


def still_standing(wiki: OpenWiki, page: Page) -> list[Statement]:
    """Also without a summary's copy of what a reviewer set aside on a subject's page."""
    statements = statements_of(wiki, page)
    if not page.field("resource"):
        return statements
    sources = sorted({cited.evidence for claim in page.claims for cited in claim.citations})
    set_aside = {
        (cited.evidence, number)
        for evidence in sources
        for other in wiki.catalog.linking_to(evidence)
        if SUPERSEDED in (text := wiki.text(other.path) or "")
        for claim in Page(other.path, text, wiki.layout).claims
        if claim.is_superseded
        for cited in claim.citations
        for number in cited.lines
    }
    return [one for one in statements if not (one.cited_lines and one.cited_lines <= set_aside)]


def cited_statements(wiki: OpenWiki, path: str) -> list[Citation]:
    page = Page(path, wiki.text(path) or "", wiki.layout)
    return [statement.citation for statement in statements_of(wiki, page) if statement.claim]


def open_disputes(wiki: OpenWiki, page: Page) -> list[list[Statement]]:
    blocks = [rows for rows in page.disputes if page.prose[rows[0] + 1] == DISPUTE_OPENING[1]]
    statements = statements_of(wiki, page) if blocks else []
    return [[statement for statement in statements if statement.row in rows] for rows in blocks]


def _blocks(page: Page, single: set[int]) -> Iterator[tuple[int, str]]:
    """Paragraphs, list items and table rows by their first row. `single` rows stand alone."""
    start, lines, columns = 0, list[str](), list[str]()
    footnotes = set(page.footnotes.values())
    for row, line in page.prose.items():
        prefix, text = line[: prefix_length(line)], line[prefix_length(line) :]
        is_header = bool(_TABLE_RULE.fullmatch(" ".join(page.prose.get(row + 1, "").split())))
        columns = _cells(text) if is_header else columns if "|" in text else []
        is_silent = not text or row in footnotes or is_scaffolding(line) or is_header
        stands_alone = is_silent or bool(columns) or row in single
        if lines and (stands_alone or prefix.strip("> \t") or row != start + len(lines)):
            yield start, join_lines(lines)
            lines = []
        if columns and row not in single and not is_silent:
            cells = zip(columns, _cells(text), strict=False)
            yield row, "; ".join(f"{name}: {cell}" for name, cell in cells if cell.strip("-: "))
        elif row in single:
            yield row, text
        elif not is_silent:
            start = start if lines else row
            lines.append(text)
    if lines:
        yield start, join_lines(lines)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BORDER.split(line.strip().strip("|"))]


def _sentences(markdown: str) -> list[str]:
    text = _FILE_CITATION.sub("", FOOTNOTE.sub("", markdown))
    text = WIKILINK.sub(lambda found: found[1].rpartition("|")[2], text)
    sentences = map(one_line, split_sentences(plain(text)))
    said = (one for one in sentences if not one.endswith(("?", "？")))
    return [one for one in said if any(map(str.isalnum, one)) and len(one) <= _LONGEST]
