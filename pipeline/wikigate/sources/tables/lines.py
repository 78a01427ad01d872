"""Tables as lines that each carry their column names."""

from collections.abc import Iterator, Sequence

from wikigate.sources.tables.cells import Row, Spanned, filled_cells
from wikigate.sources.tables.headers import guessed_tables


def table_lines(rows: Sequence[Row], header_rows: int | None = None) -> Iterator[str]:
    """`header_rows` is how many rows the source marks as column names; None if it does not say."""
    if header_rows is not None:
        yield from _named(rows[:header_rows], rows[header_rows:])
    else:
        for header, body in guessed_tables(rows):
            yield from _named(header, body)


def _named(header: Sequence[Row], body: Sequence[Row]) -> Iterator[str]:
    width = max(map(len, header), default=0)
    names = [
        " ".join(dict.fromkeys(filter(None, (_flat(row[i]) for row in header if i < len(row)))))
        for i in range(width)
    ]
    if not body:
        yield " | ".join(filter(None, names))
    labels = [name.removesuffix(":") + ": " if name else "" for name in names]
    for row in body:
        is_banner = len(row) > 1 and isinstance(row[1], Spanned) and len(filled_cells(row)) == 1
        yield " | ".join(
            (labels[index] if index < width and not is_banner else "") + text
            for index, cell in enumerate(row)
            if (text := _flat(cell)) and not isinstance(cell, Spanned)
        )


def _flat(cell: str) -> str:
    return " ".join(cell.split())
