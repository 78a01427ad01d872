"""Runs the lint rules over a wiki, or over chosen files of it."""

from collections.abc import Iterable, Iterator

from wikigate.checks.lint.citations import citation_problems
from wikigate.checks.lint.context import Context, Problem
from wikigate.checks.lint.rules import RULES
from wikigate.checks.lint.structure import (
    content_problems,
    frontmatter_problems,
    index_problems,
    link_problems,
)
from wikigate.finding import Finding
from wikigate.sources.evidence import blob_id
from wikigate.wiki.page import Page


def lint(wiki: Context, paths: Iterable[str] | None = None) -> list[Finding]:
    severities = {**RULES, **(wiki.contract.lint if wiki.contract else {})}
    findings = []
    for path in sorted(wiki.snapshot.files(wiki.layout.wiki) if paths is None else paths):
        for rule, row, message in sorted(_problems(path, wiki), key=lambda problem: problem[1]):
            if (severity := severities[rule]) != "off":
                findings.append(Finding(rule, severity, path, row + 1, message))
    return findings


def _problems(path: str, wiki: Context) -> Iterator[Problem]:
    layout = wiki.layout
    if layout.is_evidence(path):
        yield from _evidence_problems(path, wiki)
    elif layout.is_markdown(path) and (page := Page.read(wiki.snapshot, path, layout)):
        yield from link_problems(page, wiki)
        yield from content_problems(page, wiki)
        if layout.is_page(path):
            yield from frontmatter_problems(page, wiki)
            yield from index_problems(page, wiki)
            yield from citation_problems(page, wiki)


def _evidence_problems(path: str, wiki: Context) -> Iterator[Problem]:
    evidence, source = wiki.evidence(path), wiki.layout.source_of(path)
    data = wiki.snapshot.read(source)
    # A checkout may hold CRLF where git stores LF.
    if (
        evidence
        and data
        and evidence.blob not in map(blob_id, (data, data.replace(b"\r\n", b"\n")))
    ):
        yield "source-changed", 0, f"{source} has changed since. Run `wikigate ingest`."
