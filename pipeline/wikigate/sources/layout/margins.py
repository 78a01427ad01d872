"""Running heads, feet and page numbers, which are not content."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from wikigate.sources.document import Document
from wikigate.sources.layout.page import Page, Span, joined, lines_of
from wikigate.sources.wrapping import ends_sentence

_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page )?(\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–— ]*")
_MARGIN = 0.16
_EDGE = 0.07


def remove_running_lines(pages: list[Page], body_size: float, document: Document) -> None:
    repeats: dict[tuple[str, bool], list[tuple[int, Span]]] = defaultdict(list)
    for index, page in enumerate(pages):
        for span in _in_margins(page):
            is_at_edge = not _EDGE < span.baseline / page.height < 1 - _EDGE
            if ends_sentence(span.text) and span.size > 0.95 * body_size and not is_at_edge:
                continue
            repeats[re.sub(r"\d+", "0", span.text), span.baseline < page.height / 2].append(
                (index, span)
            )
    removed: set[int] = set()
    examples: dict[str, None] = {}
    for found in repeats.values():
        text = found[0][1].text
        is_number = _PAGE_NUMBER.fullmatch(text) and (
            (len(found) == 1 and text.strip("-–— ") == str(found[0][0] + 1))
            or text.startswith("Page")
        )
        if is_number or _is_running(found, len(pages), body_size):
            removed.update(id(span) for _, span in found)
            examples |= {} if _PAGE_NUMBER.fullmatch(text) else {text: None}
    for page in pages:
        page.spans = [span for span in page.spans if id(span) not in removed]
    if examples:
        quoted = ", ".join(f"“{text}”" for text in list(examples)[:5])
        document.warn(f"Left out: running heads and feet, such as {quoted}.")


def _in_margins(page: Page) -> Iterator[Span]:
    """Up to three lines at either end that white space sets apart from the rest."""
    lines = lines_of([*page.spans, *(table.place for table in page.tables)])
    for ordered in (lines[:4], lines[:-5:-1]):
        for count, (line, inner) in enumerate(pairwise(map(joined, ordered)), 1):
            if _MARGIN < line.baseline / page.height < 1 - _MARGIN:
                break
            if abs(inner.baseline - line.baseline) > 1.9 * line.size:
                yield from (span for line in ordered[:count] for span in line if span.text)
                break


def _is_running(found: list[tuple[int, Span]], page_count: int, body_size: float) -> bool:
    pages = {index for index, _ in found}
    if len(pages) < max(2, min(3, page_count - 1)) or found[0][1].size > 1.25 * body_size:
        return False
    # Numbers may differ only as the page number does: `Total 40` and `Total 55` are content.
    steady = sum(
        all(
            int(new) - int(old) in (0, later - earlier)
            for old, new in zip(_numbers(a), _numbers(b), strict=True)
        )
        and abs(a.baseline - b.baseline) < a.size
        for (earlier, a), (later, b) in pairwise(found)
    )
    return steady >= 0.8 * (len(found) - 1)


def _numbers(span: Span) -> list[str]:
    return [digits[-9:] for digits in re.findall(r"\d+", span.text)]
