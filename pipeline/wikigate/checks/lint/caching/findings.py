"""Lint on a whole wiki. While a folder has not changed, it answers from the cache alone."""

import time
from typing import NamedTuple

from wikigate.checks.lint.folders import WatchedFolder
from wikigate.checks.lint.place import Place
from wikigate.checks.lint.rules import Row
from wikigate.errors import RefusedError
from wikigate.finding import Finding


class LintResult(NamedTuple):
    """`waived` are the OKF rules that do not fit this kind of wiki."""

    rows: list[Row]
    waived: list[str]

    @property
    def findings(self) -> list[Finding]:
        return [Finding(*row) for row in self.rows]


def lint_place(place: Place, as_okf: bool = False) -> LintResult:
    """`as_okf` applies every rule at its default severity, whatever kind of wiki this is."""
    folder = place.snapshot if isinstance(place.snapshot, WatchedFolder) else None
    now, key = time.time_ns() / 1e9, (place.layout, place.policy, as_okf)
    if folder and (kept := place.store.load("findings", key)):
        (since, until), listings, probes, rows, waived = kept
        if since <= now < until and folder.is_as(listings, probes):
            return LintResult(rows, waived)

    from wikigate.checks.lint.caching.incremental import IncrementalSurvey
    from wikigate.checks.lint.run import rows_of, severities

    survey = IncrementalSurvey(place)
    if not survey.markdown and place.policy is None:
        raise RefusedError(f"{place.home} holds no pages. Name a repository or a wiki's folder.")
    levels = severities(survey, as_okf)
    rows = rows_of(survey, levels, now)
    waived = [] if place.policy else [rule for rule, level in levels.items() if level == "off"]
    survey.save()
    if folder:
        expiries = (facts.stale_after[1] for facts in survey.known.values() if facts.stale_after)
        span = now, min((expiry for expiry in expiries if expiry > now), default=float("inf"))
        place.store.save("findings", key, (span, folder.listings, folder.probes, rows, waived))
    return LintResult(rows, waived)
