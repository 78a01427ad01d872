"""CSV and its relatives, with any separator. Values stay exactly as written."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from wikigate.errors import RefusedError
from wikigate.sources.decoding import decode
from wikigate.sources.document import Document
from wikigate.sources.guards import limits

# In order of preference: commas also occur inside the numbers of files that use the others.
_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_LINE = re.compile(r"(?!\Z)(.*)\n?")
_DECIMAL_COMMA = re.compile(r"-?[\d.]+,\d+")

csv.field_size_limit(limits.TEXT_BYTES.maximum)


def read(data: bytes, document: Document) -> None:
    text = decode(data)
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text[:100_000])
    rows, cells = [], 0
    shared = lru_cache(maxsize=50_000)(str)  # A value that repeats is held once.
    for row in _rows(text, separator, **_quoting(text, separator)):
        rows.append(tuple(map(shared, row)))
        cells += len(row) or 1
        limits.CELLS.check(cells)
    if last := "".join(rows.pop()[-1:]):
        line = text.removesuffix("\n").count("\n") - last.count("\n") + 3
        raise RefusedError(
            f"it is damaged: the quotation mark opened on line {line} "
            "is never closed. Close it or remove it."
        )
    document.table(rows)


def _rows(text: str, separator: str, **dialect: Any) -> Iterator[list[str]]:
    """The last row is an empty one, unless an open quotation mark has swallowed it."""
    lines = chain((line[1] + "\n" for line in _LINE.finditer(text)), ["\n"])
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)


def _quoting(text: str, separator: str) -> dict[str, int]:
    """Many tab-separated files never quote, so their quotation marks are text."""
    try:
        deque(_rows(text, separator, strict=True) if separator == "\t" else (), maxlen=0)
    except csv.Error:
        return {"quoting": csv.QUOTE_NONE}
    return {}


def _separator(sample: str) -> str:
    separator = max(_SEPARATORS, key=lambda candidate: _regularity(sample, candidate))
    rows = [row for row in islice(_rows(sample, separator), 200) if row]
    split = [",".join(row) for row in rows if len(row) > 1]
    # A list under one name has no separator, so `Smith, John` and `4,50` are whole values.
    is_list = separator == "," and split and len(rows[0]) == 1
    if is_list and (len(split) == 1 or all(map(_DECIMAL_COMMA.fullmatch, split))):
        return "\t"
    return separator


def _regularity(sample: str, separator: str) -> float:
    """The share of rows that this separator splits into the same number of cells."""
    rows = [row for row in islice(_rows(sample, separator), 200) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return (
        (max(widths.values()) + widths.total()) / len(rows) if widths else 0.01 * (separator == ",")
    )
