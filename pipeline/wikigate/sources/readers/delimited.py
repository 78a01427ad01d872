"""CSV and its relatives, with any separator. Values stay exactly as written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from wikigate.errors import RefusedError
from wikigate.sources import limits
from wikigate.sources.decoding import decode
from wikigate.sources.document import Document

# In order of preference: commas also occur inside the numbers of files that use the others.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)

csv.field_size_limit(limits.TEXT_BYTES.maximum)


def read(data: bytes, document: Document) -> None:
    text = decode(data)
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text[:100_000], candidate))
    rows, cells = [], 0
    for row in _rows(text, separator):
        rows.append(row)
        cells += len(row) or 1
        limits.CELLS.check(cells)
    if rows and text.count('"') % 2 and (swallowed := "".join(rows[-1][-1:]).count("\n")):
        line = text.count("\n") - swallowed + 1
        raise RefusedError(
            f"it is damaged: the quotation mark opened on line {line} "
            "is never closed. Close it or remove it."
        )
    document.table(rows)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _regularity(sample: str, separator: str) -> float:
    """The share of rows that this separator splits into the same number of cells."""
    rows = [row for row in islice(_rows(sample, separator), 200) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return (
        (max(widths.values()) + widths.total()) / len(rows) if widths else 0.01 * (separator == ",")
    )
