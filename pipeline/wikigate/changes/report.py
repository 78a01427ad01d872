"""What a reviewer needs to know about a change, as data. Templates and JSON both show it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from wikigate.changes.apply import Outcome
from wikigate.changes.coverage import coverage_of
from wikigate.changes.descriptions import RETIRED
from wikigate.changes.filing.run import Placement
from wikigate.changes.filing.titles import source_title
from wikigate.changes.plan import CheckedClaim, CheckedPlan, Note
from wikigate.changes.record import Record, SourceEntry
from wikigate.changes.reorganising.operation import Step
from wikigate.checks.claims import check_claim
from wikigate.contract.model import Contract
from wikigate.finding import Finding, errors_in
from wikigate.phrases import clipped, counted
from wikigate.sources.evidence import Evidence
from wikigate.wiki.claims import PageClaim, anchor, runs
from wikigate.wiki.evidence import evidence_at
from wikigate.wiki.layout import Layout
from wikigate.wiki.markup import plain
from wikigate.wiki.snapshot import Snapshot

LABEL_PREFIX = "wikigate"
_GAPS_SHOWN = 5
_UNUSED_LINES_WORTH_A_LOOK = 10


@dataclass(frozen=True)
class Quote:
    source: str
    evidence: str
    anchor: str
    place: str
    text: str


@dataclass(frozen=True)
class ClaimReport:
    id: str
    text: str
    page: str
    verdict: str
    reasons: list[str]
    quotes: list[Quote]
    effect: str = "left out"
    other: "ClaimReport | None" = None
    preferred: str = ""
    date: str = ""
    excerpt_lines: int = 0
    also_disputes: "tuple[ClaimReport, ...]" = ()

    @property
    def parties(self) -> "list[ClaimReport]":
        """Every side of its contradiction, the wiki's first."""
        return [*filter(None, [self.other]), *self.also_disputes, self]


@dataclass(frozen=True)
class PageReport:
    path: str
    title: str
    state: Literal["new", "updated", "retired"]
    description: str
    new_aliases: list[str]
    claims: list[ClaimReport]


@dataclass(frozen=True)
class CoverageReport:
    """`gaps` quotes the longest stretches that no claim draws on."""

    source: str
    lines: int
    used: int
    gaps: list[Quote]
    is_thin: bool


@dataclass(frozen=True)
class Report:
    branch: str
    title: str
    verdict: Literal["ready", "attention", "blocked"]
    labels: list[str]
    needs_owners: bool
    pages: list[PageReport]
    contradictions: list[ClaimReport]
    doubtful: list[ClaimReport]
    doubts: list[Note]
    left_out: list[ClaimReport]
    omissions: list[Note]
    coverage: list[CoverageReport]
    questions: list[str]
    log_entry: str
    findings: list[Finding]
    record_path: str
    record: Record
    steps: list[Step]

    @property
    def claim_count(self) -> int:
        """A sentence on both the summary and a subject's page counts once."""
        return len(
            {c.id for page in self.pages for c in page.claims if c.effect != "already there"}
        )


def build_report(
    outcome: Outcome,
    evidence: Mapping[str, Evidence],
    head: Snapshot,
    contract: Contract,
    findings: list[Finding],
) -> Report:
    record, layout = outcome.record, Layout.of(contract)
    quotes = _Quotes(evidence, head, layout)
    placed = [(placement.path, quotes.placed(placement)) for placement in outcome.placements]
    pages = [
        PageReport(
            page.path,
            page.title,
            "new"
            if page in outcome.created
            else "retired"
            if page.description == RETIRED or page.status == "deprecated"
            else "updated",
            page.description,
            outcome.new_aliases[page.path],
            [claim for path, claim in placed if path == page.path],
        )
        for page in [*outcome.updated, *outcome.created]
    ]
    claims = [claim for _, claim in placed]
    plans = [entry.plan for entry in record.sources if entry.plan]
    contradictions = [claim for claim in claims if claim.effect == "disputes"]
    doubtful = [claim for claim in claims if claim.verdict != "supported"]
    doubts = [note for plan in plans for note in plan.doubts]
    left_out = [
        quotes.claim(entry.path, page.title, claim)
        for entry, page, claim in record.claims()
        if not claim.is_written
    ]
    omissions = [note for entry in record.sources for note in _omissions(entry)]
    omissions += [
        Note(what=f"“{claim.text}”", reason=f"{claim.page} has it already, from this source")
        for path, claim in placed
        if all(page.path != path for page in pages)
    ]
    flags = {
        "contradiction": any(not claim.preferred for claim in contradictions),
        "doubtful": bool(doubtful or doubts),
        "deletion": bool(record.withdrawn),
        "audit": bool(record.audit and record.audit.findings),
        "reorganisation": bool(outcome.account),
        "broad": len(outcome.updated) > contract.review.broad_pages,
    }
    # Merging an ingest marks its source as done, so it matters how much of it is filed.
    enough = contract.coverage if record.workflow == "ingest" else 0
    coverage = [
        quotes.coverage(entry, entry.plan, enough)
        for entry in record.sources
        if entry.plan and record.workflow != "promote"
    ]
    needs_look = (
        any(flags.values())
        or left_out
        or any(source.is_thin for source in coverage)
        or any(entry.warnings or entry.secrets for entry in record.sources)
    )
    return Report(
        branch=record.branch,
        title=outcome.account.title if outcome.account else _title(record, evidence),
        verdict="blocked" if errors_in(findings) else "attention" if needs_look else "ready",
        labels=[LABEL_PREFIX, *(f"{LABEL_PREFIX}: {flag}" for flag, up in flags.items() if up)],
        needs_owners=flags["deletion"] or flags["broad"] or flags["reorganisation"],
        pages=pages,
        contradictions=contradictions,
        doubtful=doubtful,
        doubts=doubts,
        left_out=left_out,
        omissions=omissions,
        coverage=coverage,
        questions=[question for plan in plans for question in plan.questions],
        log_entry=plain(outcome.log_entry),
        findings=[finding for finding in findings if finding.rule != "contradiction"],
        record_path=record.path(layout),
        record=record,
        steps=outcome.account.steps if outcome.account else [],
    )


def _omissions(entry: SourceEntry) -> list[Note]:
    notes = [Note(what=entry.path, reason=w.removeprefix("Left out: ")) for w in entry.warnings]
    if entry.secrets:
        kinds = ", ".join(entry.secrets)
        reason = f"secrets were redacted ({kinds}). Revoke them: the source still has them"
        notes.insert(0, Note(what=entry.path, reason=reason))
    return [*notes, *(entry.plan.left_out if entry.plan else ())]


def _title(record: Record, evidence: Mapping[str, Evidence]) -> str:
    if record.undoes:
        return f"Undo {record.undoes[0].source}"
    if record.workflow == "promote":
        return next((f"Answer “{page.title}”" for _, page, _ in record.claims()), "Answer")
    if len(record.sources) > 1:
        return f"Ingest {counted(len(record.sources), 'source')}"
    entry = record.sources[0]
    if not entry.blob:
        return f"Withdraw {entry.path}"
    if entry.moved_from:
        return f"Follow {entry.moved_from} to {entry.path}"
    part = f", lines {entry.lines[0]}–{entry.lines[1]}" if entry.is_partial else ""
    return f"Ingest {source_title(evidence[entry.path])}{part}"


class _Quotes:
    def __init__(self, evidence: Mapping[str, Evidence], head: Snapshot, layout: Layout) -> None:
        self._head, self._layout = head, layout
        self._evidence = {layout.evidence_of(path): found for path, found in evidence.items()}

    def _of(self, path: str, lines: tuple[int, ...]) -> list[Quote]:
        if path not in self._evidence:
            self._evidence[path] = evidence_at(self._head, path) or Evidence(())
        evidence, quotes = self._evidence[path], []
        for first, last in runs(filter(evidence.is_citable, lines)):
            numbers = f"line {first}" if first == last else f"lines {first}–{last}"
            place = ", ".join(filter(None, [evidence.position(first), numbers]))
            text = evidence.quote(range(first, last + 1))
            quotes.append(
                Quote(self._layout.source_of(path), path, anchor(first, last), place, text)
            )
        return quotes

    def claim(self, source: str, page: str, claim: CheckedClaim) -> ClaimReport:
        reasons = list(claim.reasons)
        if claim.dropped_by or claim.kept_by:
            decision = "dropped" if claim.dropped_by else "restored"
            reasons.insert(0, f"{decision} by {claim.dropped_by or claim.kept_by}")
        path = self._layout.evidence_of(source)
        quotes, verdict = self._of(path, claim.lines), claim.verdict
        if claim.kept_by:
            # An override silences the gate, so the record's word for the verdict is not enough.
            check = check_claim(claim.text, self._evidence[path].lines, claim.lines)
            is_sound = verdict == check.status == "supported" and not claim.markdown
            verdict = "supported" if is_sound else "doubtful"
        return ClaimReport(claim.id, claim.text, page, verdict, reasons, quotes)

    def coverage(self, entry: SourceEntry, plan: CheckedPlan, enough: float) -> CoverageReport:
        path = self._layout.evidence_of(entry.path)
        skipped = {n for first, last in entry.unchanged for n in range(first, last + 1)}
        numbers = (n for n in range(entry.lines[0], entry.lines[1] + 1) if n not in skipped)
        coverage = coverage_of(plan, self._evidence[path], numbers)
        longest = sorted(runs(coverage.unused), key=lambda run: run[0] - run[1])[:_GAPS_SHOWN]
        gaps = self._of(path, tuple(n for first, last in longest for n in range(first, last + 1)))
        gaps = [replace(gap, text=clipped(gap.text, 140)) for gap in gaps]
        used = coverage.lines - len(coverage.unused)
        is_much = not used or len(coverage.unused) >= _UNUSED_LINES_WORTH_A_LOOK
        is_thin = is_much and coverage.share < enough
        return CoverageReport(entry.path, coverage.lines, used, gaps, is_thin)

    def _existing(self, old: PageClaim, page: str, date: str) -> ClaimReport:
        quotes = [q for cited in old.citations for q in self._of(cited.evidence, cited.lines)]
        return ClaimReport(old.id, old.text, page, "supported", [], quotes, "existing", date=date)

    def placed(self, placement: Placement) -> ClaimReport:
        report, other = self.claim(placement.source, placement.page.title, placement.claim), None
        if old := placement.other:
            other = self._existing(old, report.page, placement.dates[1])
            if old.is_superseded and placement.effect == "corroborates":
                reason = "it supports a claim that a reviewer had set aside as superseded"
                report = replace(report, verdict="doubtful", reasons=[*report.reasons, reason])
        return replace(
            report,
            effect=placement.effect,
            other=other,
            preferred=placement.claim.preferred,
            date=placement.dates[0],
            excerpt_lines=len(placement.claim.excerpt),
            also_disputes=tuple(
                self._existing(party.statement, report.page, party.date)
                for party in placement.parties
            ),
        )
