"""Lint's findings as SARIF 2.1.0, which GitHub code scanning and editors read."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from wikigate.checks.lint.rules import RULES, SUMMARIES
from wikigate.finding import Finding
from wikigate.version import __version__
from wikigate.wiki.snapshot import to_bytes


def as_sarif(findings: Sequence[Finding], prefix: str) -> dict[str, Any]:
    rules = [
        {
            "id": rule,
            "shortDescription": {"text": SUMMARIES[rule]},
            "defaultConfiguration": {"level": severity},
        }
        for rule, severity in RULES.items()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": {"text": finding.message},
            "locations": [{"physicalLocation": _location(prefix + finding.path, finding.line)}],
        }
        for finding in findings
    ]
    tool = {"driver": {"name": "wikigate", "version": __version__, "rules": rules}}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "results": results}],
    }


def _location(path: str, line: int) -> dict[str, Any]:
    return {"artifactLocation": {"uri": quote(to_bytes(path))}, "region": {"startLine": line}}
