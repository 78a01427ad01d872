"""What lint knows of a whole wiki, for the health figures and the site."""

import time
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from typing import Any

from wikigate.checks.lint.caching.incremental import IncrementalSurvey
from wikigate.checks.lint.run import rows_of, severities
from wikigate.errors import RefusedError
from wikigate.reading.opening.library import OpenWiki


@dataclass(frozen=True)
class Merged:
    """What the figures need of a record. `undoes` holds ids, and `filed` sources' paths."""

    id: str
    name: str
    undoes: list[str]
    filed: list[str]
    tokens: int
    cost: float | None


class Inventory:
    """Reads only the files that changed since a survey was last saved."""

    def __init__(self, wiki: OpenWiki) -> None:
        self.wiki, self.snapshot, self.layout = wiki, wiki.snapshot, wiki.layout
        self.policy = wiki.place.policy
        self.survey = survey = IncrementalSurvey(wiki.place)
        # A contract that turns a rule off must not improve a figure by that.
        levels = severities(survey, as_okf=self.policy is not None)
        self.findings = rows_of(survey, levels, time.time())
        self.pages = {path: survey.known[path] for path in survey.pages}

    def rows(self, *rules: str) -> list[tuple[str, int]]:
        """The path and row of each finding of these rules."""
        return [(path, line - 1) for rule, _, path, line, _ in self.findings if rule in rules]

    def paths(self, *rules: str) -> set[str]:
        return {path for path, _ in self.rows(*rules)}

    @cached_property
    def outdated(self) -> set[str]:
        """Evidence whose source has changed or gone. A bare bundle never had its sources."""
        stored = self.survey.evidence if self.policy else ()
        gone = {path for path in stored if not self.snapshot.exists(self.layout.source_of(path))}
        return gone | self.paths("source-changed")

    @cached_property
    def records(self) -> dict[str, Merged | None]:
        """By path; None for one that cannot be read."""
        paths = (p for p in self.survey.records if p.endswith(".yaml"))
        known = {p: self.survey.derived("merged", p, partial(self._summary, p)) for p in paths}
        return {path: Merged(*fields) if fields else None for path, fields in known.items()}

    def _summary(self, path: str) -> tuple[Any, ...] | None:
        from wikigate.changes.brief import read_record_in_brief

        try:
            record = read_record_in_brief(self.snapshot, path)
        except RefusedError:
            return None
        filed = [entry.path for entry in record.sources if record.workflow != "promote"]
        undoes = [undoing.record for undoing in record.undoes]
        usage = record.usage + record.audit.usage if record.audit else record.usage
        return astuple(Merged(record.id, record.name, undoes, filed, usage.tokens, usage.cost))
