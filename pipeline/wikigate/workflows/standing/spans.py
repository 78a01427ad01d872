"""Which lines of a source's version some changes cover between them."""

from collections import defaultdict
from collections.abc import Iterable

from wikigate.changes.record import Record
from wikigate.forges.state import Span

# A source's path and blob id.
Version = tuple[str, str]


def spans_of(record: Record) -> tuple[Span, ...]:
    if record.workflow == "promote":
        # It cites sources, but neither ingests them nor, when rejected, sets them aside.
        return ()
    return tuple(
        Span(path=entry.path, blob=entry.blob, lines=entry.lines, total_lines=entry.total_lines)
        for entry in record.sources
    )


def gaps(spans: Iterable[Span], total_lines: int) -> list[tuple[int, int]]:
    """The first and last line of each stretch that no span covers."""
    found, position = [], 2
    for first, last in sorted(span.lines for span in spans):
        if first > position:
            found.append((position, first - 1))
        position = max(position, last + 1)
    return [*found, (position, total_lines)] if position <= total_lines else found


def cover_all(spans: list[Span]) -> bool:
    return bool(spans) and not gaps(spans, spans[-1].total_lines)


def by_version(spans: Iterable[Span]) -> dict[Version, list[Span]]:
    found = defaultdict(list)
    for span in spans:
        found[span.path, span.blob].append(span)
    return found
