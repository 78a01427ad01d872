"""Follows a page's citations down to the lines of its sources."""

from collections.abc import Iterable
from dataclasses import dataclass

from wikigate.checks.lint.links import possible_blobs
from wikigate.reading.opening.library import OpenWiki
from wikigate.wiki.claims import PageClaim


@dataclass(frozen=True)
class Quote:
    """Lines of a source. `position` is their place in the original, such as `p. 3`."""

    source: str
    evidence: str
    lines: tuple[int, ...]
    text: str
    position: str = ""


def quote_of(wiki: OpenWiki, path: str, numbers: Iterable[int]) -> Quote:
    """Of the lines that exist."""
    evidence = wiki.evidence(path)
    lines = tuple(filter(evidence.is_citable, sorted(set(numbers))))
    position = evidence.position(lines[0]) if lines else ""
    return Quote(wiki.layout.source_of(path), path, lines, evidence.quote(lines), position)


def quotes_of(wiki: OpenWiki, claim: PageClaim) -> tuple[Quote, ...]:
    return tuple(quote_of(wiki, cited.evidence, cited.lines) for cited in claim.citations)


def source_fate(wiki: OpenWiki, quote: Quote) -> str:
    """What has happened to the source since it was read; empty if nothing has, or none can tell."""
    data = wiki.snapshot.read(quote.source)
    if data is None:
        is_gone = wiki.snapshot.exists(wiki.layout.sources) and quote.source[:3] != "../"
        return "has been removed" if is_gone else ""
    if not quote.lines:
        return ""
    return "" if wiki.evidence(quote.evidence).blob in possible_blobs(data) else "has changed"
