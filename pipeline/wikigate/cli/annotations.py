"""Findings as annotations, which GitHub Actions shows beside the lines of a pull request."""

import os
import sys
from collections.abc import Iterable

from wikigate.cli.output import inert
from wikigate.finding import Finding, Severity

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotate(findings: Iterable[Finding]) -> None:
    """Does nothing outside GitHub Actions."""
    for finding in findings:
        place = {"file": finding.path, "line": str(finding.line)}
        announce(finding.severity, finding.message, **place, title=finding.rule)


def announce(severity: Severity, message: str, **properties: str) -> None:
    # The runner reads both streams, and stdout may have to stay JSON.
    if os.environ.get("GITHUB_ACTIONS"):
        pairs = (f"{key}={inert(text).translate(_IN_PROPERTY)}" for key, text in properties.items())
        text = inert(message).translate(_IN_MESSAGE)
        print(f"::{severity} {','.join(pairs)}::{text}", file=sys.stderr)
