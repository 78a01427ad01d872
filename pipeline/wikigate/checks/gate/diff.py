"""The two trees that the gate compares, and the records that the newer one adds."""

import re
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from wikigate.changes.filing.questions import questions_path
from wikigate.changes.record import Record, SourceEntry, read_record
from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.changes.withdrawing.citations import quoted_lines
from wikigate.changes.withdrawing.relocating import Relocation, following
from wikigate.checks.gate.abridging import Abridgement
from wikigate.checks.lint.context import Context
from wikigate.checks.lint.rules import WHOLE_WIKI_RULES
from wikigate.contract.model import Contract
from wikigate.errors import RefusedError
from wikigate.finding import Finding
from wikigate.sources.evidence import Evidence
from wikigate.wiki.excerpts import excerpt_rows
from wikigate.wiki.layout import Layout
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import GitSnapshot


def error(rule: str, path: str, message: str, row: int = 0) -> Finding:
    return Finding(rule, "error", path, row + 1, message)


def words_in(*texts: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", unquote(" ".join(texts)).casefold()))


def all_excerpt_rows(page: Page, wiki: Context) -> set[int]:
    return {
        row
        for claim in page.claims
        for cited in claim.citations
        for row in excerpt_rows(
            page, claim, quoted_lines(wiki.evidence(cited.evidence), cited.lines)
        )
    }


class Diff:
    def __init__(self, base: GitSnapshot, head: GitSnapshot, contract: Contract) -> None:
        self.base, self.head, self.contract = base, head, contract
        self.layout = Layout.of(contract)
        self.paths = head.changed_since(base)
        self.records: list[Record] = []
        self.unreadable: list[Finding] = []
        self._relocations: dict[str, Relocation] = {}
        for path in filter(self.layout.is_record, self.paths):
            if not base.exists(path):
                self._read_record(path)
        # A rule about the whole wiki needs every entry of every index.
        is_whole = "error" in map(contract.lint.get, WHOLE_WIKI_RULES)
        sides = (
            [base, head] if is_whole else Abridgement(base, head, self.paths, self.layout).sides()
        )
        self.before, self.after = (Context(side, self.layout, contract) for side in sides)

    def _read_record(self, path: str) -> None:
        try:
            record = read_record(self.head, path)
        except RefusedError as refusal:
            self.unreadable.append(error("record", path, str(refusal)))
            return
        if record.path(self.layout) != path:
            self.unreadable.append(error("record", path, f"its id is {record.id}. Restore it."))
        self.records.append(record)

    @property
    def reorganisation(self) -> Reorganisation | None:
        """What the record says is done, if that is the whole change."""
        return self.records[0].operation if len(self.records) == 1 else None

    @cached_property
    def entries(self) -> dict[str, SourceEntry]:
        return {entry.path: entry for record in self.records for entry in record.sources}

    @cached_property
    def moved_evidence(self) -> dict[str, str]:
        of = self.layout.evidence_of
        return {of(e.moved_from): of(e.path) for e in self.entries.values() if e.moved_from}

    @cached_property
    def questions_path(self) -> str | None:
        return questions_path(self.contract)

    def relocation(self, old: Evidence, new: Evidence) -> Relocation:
        if old.path not in self._relocations:
            self._relocations[old.path] = following(old, new)
        return self._relocations[old.path]

    def pages(self) -> Iterator[tuple[Page, Page]]:
        """Each changed page before and after. One that is absent is empty."""
        for path in filter(self.layout.is_page, self.paths):
            blank = Page(path, "", self.layout)
            yield self.before.page(path) or blank, self.after.page(path) or blank
