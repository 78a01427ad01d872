"""Runs the gate. It reports only what the newer tree introduces, and trusts no cache."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from wikigate.checks.gate.additions import addition_findings
from wikigate.checks.gate.diff import Diff
from wikigate.checks.gate.obligations import bookkeeping_findings, contract_findings, limit_findings
from wikigate.checks.gate.preservation import loss_findings
from wikigate.checks.gate.provenance import (
    Derive,
    evidence_findings,
    path_findings,
    record_findings,
)
from wikigate.checks.lint.run import lint
from wikigate.finding import Finding
from wikigate.wiki.layout import relative_link
from wikigate.wiki.snapshot import read_text


def run_gate(diff: Diff, derive: Derive, is_change_branch: bool) -> list[Finding]:
    strict = is_change_branch or bool(diff.records or diff.unreadable)
    findings = [*record_findings(diff, strict), *evidence_findings(diff, strict, derive)]
    if strict:
        rules = (
            path_findings,
            loss_findings,
            addition_findings,
            bookkeeping_findings,
            limit_findings,
        )
        findings += [finding for rule in rules for finding in rule(diff)]
    else:
        findings += contract_findings(diff)
    reported = {(finding.rule, finding.path, finding.line) for finding in findings}
    findings += [f for f in _new_lint(diff) if (f.rule, f.path, f.line) not in reported]
    return sorted(dict.fromkeys(findings), key=lambda finding: (finding.path, finding.line))


def _new_lint(diff: Diff) -> Iterator[Finding]:
    paths = _affected(diff)
    found = lint(diff.after, paths)
    before = lint(diff.before, {finding.path for finding in found})
    known = Counter((finding.rule, finding.path, finding.message) for finding in before)
    for finding in found:
        key = finding.rule, finding.path, finding.message
        known[key] -= 1
        if known[key] < 0:
            yield finding


def _affected(diff: Diff) -> set[str]:
    """The changed files, and pages that may link to a file that is gone or to other evidence."""
    layout = diff.layout
    paths = {*diff.paths, *map(layout.evidence_of, filter(layout.is_source, diff.paths))}
    names = {
        spelling
        for path in diff.paths
        if diff.base.exists(path) and (layout.is_evidence(path) or not diff.head.exists(path))
        for name in [posixpath.basename(path).removesuffix(".md")]
        for spelling in (name, relative_link("", name))
    }
    for path in filter(layout.is_markdown, diff.head.files(layout.wiki) if names else ()):
        text = read_text(diff.head, path) or ""
        if any(name in text for name in names):
            paths.add(path)
    return paths
