"""A whole wiki read once, with lint's findings, for the health figures and the site."""

import time
from dataclasses import dataclass
from functools import cached_property

from wikigate.changes.record import read_record
from wikigate.checks.lint.context import Context
from wikigate.checks.lint.run import rows_of, severities
from wikigate.checks.lint.survey import Survey
from wikigate.errors import RefusedError
from wikigate.finding import Finding
from wikigate.reading.opening.library import OpenWiki
from wikigate.wiki.page import Page


@dataclass(frozen=True)
class Merged:
    """What the figures need of a record. `undoes` holds the ids of records."""

    id: str
    name: str
    undoes: list[str]
    claims: int
    tokens: int
    cost: float | None


class Inventory:
    def __init__(self, wiki: OpenWiki) -> None:
        self.wiki, self.snapshot, self.layout = wiki, wiki.snapshot, wiki.layout
        self.context = Context(wiki.snapshot, wiki.layout, wiki.contract)
        self.survey = Survey(self.context)
        self.files = self.context.files

    @cached_property
    def pages(self) -> list[Page]:
        return [
            *filter(None, map(self.context.page, filter(self.layout.is_page, sorted(self.files))))
        ]

    @cached_property
    def findings(self) -> list[Finding]:
        # A contract that turns a rule off must not improve a figure by that.
        levels = severities(self.survey, as_okf=self.wiki.contract is not None)
        return [Finding(*row) for row in rows_of(self.survey, levels, time.time())]

    def rows(self, *rules: str) -> set[tuple[str, int]]:
        """The path and row of each finding of these rules."""
        return {(found.path, found.line - 1) for found in self.findings if found.rule in rules}

    def paths(self, *rules: str) -> set[str]:
        return {path for path, _ in self.rows(*rules)}

    @cached_property
    def outdated(self) -> set[str]:
        """Evidence whose source has changed or gone. A bare bundle never had its sources."""
        stored = filter(self.layout.is_evidence, self.files if self.wiki.contract else ())
        gone = {path for path in stored if not self.snapshot.exists(self.layout.source_of(path))}
        return gone | self.paths("source-changed")

    @cached_property
    def records(self) -> dict[str, Merged | None]:
        """By path; None for one that cannot be read."""
        versions = {
            path: f"{path} {version}"
            for path, version in self.files.items()
            if self.layout.is_record(path) and path.endswith(".yaml")
        }
        known = self.wiki.catalog.cache.facts("merged", versions, self._summary)
        return {path: Merged(**fields) if fields else None for path, fields in known.items()}

    def _summary(self, path: str) -> dict[str, object] | None:
        try:
            record = read_record(self.snapshot, path)
        except RefusedError:
            return None
        written = sum(claim.is_written for *_, claim in record.claims())
        undoes, usage = [undoing.record for undoing in record.undoes], record.usage
        return vars(Merged(record.id, record.name, undoes, written, usage.tokens, usage.cost))
