"""The evidence that a wiki holds."""

from wikigate.sources.evidence import Evidence
from wikigate.wiki.layout import Layout
from wikigate.wiki.snapshot import Snapshot, read_text


def stored_evidence(snapshot: Snapshot, layout: Layout, source: str) -> Evidence | None:
    return evidence_at(snapshot, layout.evidence_of(source))


def evidence_at(snapshot: Snapshot, path: str) -> Evidence | None:
    """By the evidence file's own path, as a citation names it."""
    stored = read_text(snapshot, path)
    return None if stored is None else Evidence.parse(stored)
