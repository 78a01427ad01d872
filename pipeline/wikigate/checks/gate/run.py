"""Runs the gate. It reports only what the newer tree introduces, and trusts no cache."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from wikigate.checks.gate.additions import addition_findings
from wikigate.checks.gate.diff import Diff
from wikigate.checks.gate.disputes import dispute_findings
from wikigate.checks.gate.obligations import bookkeeping_findings, contract_findings, limit_findings
from wikigate.checks.gate.preservation import loss_findings
from wikigate.checks.gate.provenance import (
    Derive,
    evidence_findings,
    path_findings,
    record_findings,
    undo_findings,
)
from wikigate.checks.gate.reorganising.lineage import Lineage
from wikigate.checks.gate.reorganising.run import company_findings, reorganisation_findings
from wikigate.checks.gate.trimmings import trimming_findings
from wikigate.checks.lint.run import lint
from wikigate.checks.lint.survey import Survey
from wikigate.finding import Finding
from wikigate.wiki.layout import relative_link
from wikigate.wiki.snapshot import read_text


def run_gate(diff: Diff, derive: Derive, is_change_branch: bool) -> list[Finding]:
    strict = is_change_branch or bool(diff.records or diff.unreadable)
    findings = [*record_findings(diff, strict), *evidence_findings(diff, strict, derive)]
    if diff.reorganisation:
        findings += [*path_findings(diff), *bookkeeping_findings(diff)]
        findings += reorganisation_findings(diff, diff.reorganisation)
    elif strict:
        rules = (
            company_findings,
            path_findings,
            loss_findings,
            addition_findings,
            dispute_findings,
            trimming_findings,
            undo_findings,
            bookkeeping_findings,
            limit_findings,
        )
        findings += [finding for rule in rules for finding in rule(diff)]
    else:
        findings += contract_findings(diff)
    reported = {(finding.rule, finding.path, finding.line) for finding in findings}
    reported |= {("uncited-claim", f.path, f.line) for f in findings if f.rule == "uncited"}
    findings += [f for f in _new_lint(diff) if (f.rule, f.path, f.line) not in reported]
    return sorted(dict.fromkeys(findings), key=lambda finding: (finding.path, finding.line))


def _new_lint(diff: Diff) -> Iterator[Finding]:
    paths = _affected(diff)
    found = lint(diff.after, paths)
    if not found:
        return
    lineage = Lineage(diff) if diff.reorganisation else None
    before = lint(diff.before, {*(f.path for f in found), *(lineage.old if lineage else ())})

    def key(finding: Finding) -> tuple[str, ...]:
        # Old debt moves with its page, and its message may name the place.
        place = (lineage.family(finding.path),) if lineage else (finding.path, finding.message)
        return finding.rule, *place

    known = Counter(map(key, before))
    for finding in found:
        known[key(finding)] -= 1
        if known[key(finding)] < 0:
            yield finding


def _affected(diff: Diff) -> set[str]:
    """The changed files, pages that an index dropped, and pages that may link to what is gone."""
    layout = diff.layout
    paths = {*diff.paths, *map(layout.evidence_of, filter(layout.is_source, diff.paths))}
    before, after = Survey(diff.before), Survey(diff.after)
    names = set()
    for path in filter(diff.base.exists, diff.paths):
        is_altered = layout.is_evidence(path) or layout.is_source(path)
        if layout.is_markdown(path) and diff.head.exists(path):
            if layout.is_page(path):
                is_altered = not before.anchors(path) <= after.anchors(path)
            elif _lost_lines(diff, path):
                paths |= before.listed_by(path) - after.listed_by(path)
        if is_altered or not diff.head.exists(path):
            name = posixpath.basename(path).removesuffix(".md")
            names |= {_squeezed(name), _squeezed(relative_link("", name))}
    for path in filter(layout.is_markdown, diff.after.files if names else ()):
        text = _squeezed(read_text(diff.head, path) or "")
        if any(name in text for name in names):
            paths.add(path)
    return paths


def _lost_lines(diff: Diff, path: str) -> bool:
    old, new = (set((side.read(path) or b"").splitlines()) for side in (diff.base, diff.head))
    return not old <= new


def _squeezed(text: str) -> str:
    """A wikilink may differ from its file in letter case and in what stands between words."""
    return text.casefold().replace("-", "").replace("_", "").replace(" ", "")
