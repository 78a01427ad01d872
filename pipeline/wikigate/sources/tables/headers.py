"""Telling titles, column names and data apart where the source does not mark them."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from wikigate.sources.tables.cells import Row, Spanned, filled_cells, is_value

_FIELD = re.compile(r"\w[\w ]{0,20}: \S*[\d@]")
_COLUMN_NAME = re.compile(
    r"(?i)\b(?:address|amount|answer|category|city|code|colou?r|comment|cost|country|date"
    r"|department|description|detail|due|email|id|item|location|meaning|name|note|number|owner"
    r"|part|price|product|qty|quantity|region|remark|result|role|site|size|status|title|total|type"
    r"|unit|value|version)s?\b"
)
_NO_VALUE = re.compile(r"(?i)n/a|tb[acd]|none|null|unknown|yes|true|false")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d){0,2}")


def guessed_tables(rows: Sequence[Row]) -> Iterator[tuple[Sequence[Row], Sequence[Row]]]:
    """The header and body of each table among the rows. Titles are a body with no header."""
    margin = min((_indent(row) for row in rows if any(row)), default=0)
    for table in _stacked_tables([row[margin:] for row in rows] if margin else rows):
        start = _title_rows(table)
        yield [], table[:start]
        if _has_group_names(table[start : start + 3]):
            table[start] = _spread(table[start], table[start + 1])
        end = start + _header_rows(table[start : start + 20])
        yield table[start:end], table[end:]


def carried_header(above: Sequence[Row], below: Sequence[Row]) -> Sequence[Row]:
    """The column names that rows on a new page still stand under, if they bring none."""
    header = above[: _header_rows(above[:20])]
    return [] if below[0] == above[0] or _starts_table(above, below[:6]) else header


def _indent(row: Row) -> int:
    return next(index for index, cell in enumerate(row) if cell)


def _stacked_tables(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """A blank row starts a new table if column names follow it, and is only spacing otherwise."""
    table: list[Row] = []
    after_blank = False
    for index, row in enumerate(rows):
        if not filled_cells(row):
            after_blank = True
            continue
        if after_blank and table and _starts_table(table, rows[index : index + 6]):
            yield table
            table = []
        table.append(row)
        after_blank = False
    yield table


def _starts_table(table: Sequence[Row], rows: Sequence[Row]) -> bool:
    wide = [row for row in rows if len(filled_cells(row)) > 1]
    if len(rows) < 6 and not wide:
        return True  # Notes under the table.
    if len(wide) < 2 or not _is_names(wide[0]):
        return False
    names = wide[0]
    values_stop = any(is_value(old) and new for old, new in zip(table[-1], names, strict=False))
    is_wider = sum(map(bool, names)) > max(sum(map(bool, row)) for row in (*table[:5], table[-1]))
    is_usual = 2 * sum(map(_is_usual_name, names)) >= len(filled_cells(names)) and any(rows[1])
    return values_stop or is_wider or is_usual


def _is_usual_name(cell: str) -> bool:
    return bool(_COLUMN_NAME.fullmatch(cell.strip()))


def _title_rows(table: Sequence[Row]) -> int:
    """How many rows of titles and notes stand above the table proper."""
    width = max((len(filled_cells(row)) for row in table[:50]), default=0)
    for index, row in enumerate(table[:50]):
        filled = filled_cells(row)
        covered = sum(map(bool, row))
        is_group_header = covered > len(filled) and (len(filled) > 1 or not row[0])
        is_group_header |= (
            len(filled) > 1 and "" in row[:-1] and _has_group_names(table[index : index + 3])
        )
        is_note = (len(filled) == 1 and (width > 2 or row[0])) or filled[0].endswith(":")
        if not is_group_header and index + 2 < len(table):
            is_note = is_note or _stands_over_names(*table[index : index + 3])
        if is_group_header or (covered * 2 > width and not is_note):
            return index
    return 0


def _stands_over_names(row: Row, names: Row, values: Row) -> bool:
    """A title with a comma in it has several cells, but fewer than the column names below."""
    is_short = len(filled_cells(row)) < len(filled_cells(names)) and all(
        row[: len(filled_cells(row))]
    )
    is_aside = is_short or row[0].startswith("# ")
    return is_aside and bool(names[0]) and _is_names(names) and any(map(is_value, values))


def _is_names(row: Row) -> bool:
    filled = filled_cells(row)
    values = [cell for cell in filled if is_value(cell)]
    if len(values) > 1 and all(_PERIOD.fullmatch(cell) for cell in values):
        return not is_value(row[0])
    return bool(filled) and not values and all(map(_could_be_name, filled))


def _could_be_name(cell: str) -> bool:
    is_sentence = cell.endswith(".") and cell.count(" ") > 4
    return len(cell) <= 300 and not (is_sentence or _FIELD.match(cell) or _NO_VALUE.fullmatch(cell))


def _has_group_names(rows: Sequence[Row]) -> bool:
    """Without merged cells, `2025` over `Units | Value` has a gap after it."""
    if len(rows) < 3 or not (_is_names(rows[0]) and _is_names(rows[1])):
        return False
    has_gap = any(name and not group for group, name in list(zip_longest(*rows[:2]))[1:])
    return has_gap and _heads_values(rows[1], rows[2])


def _heads_values(row: Row, below: Row) -> bool:
    pairs = zip(row, below, strict=False)
    return sum(bool(name) and not is_value(name) and is_value(cell) for name, cell in pairs) > 1


def _spread(groups: Row, names: Row) -> Row:
    row: list[str] = []
    for group, name in zip_longest(groups, names, fillvalue=""):
        row.append(Spanned(row[-1]) if row and row[-1] and name and not group else group)
    return row


def _header_rows(table: Sequence[Row]) -> int:
    if len(table) < 2 or max(len(filled_cells(row)) for row in table) < 2:
        return 0
    if filled_cells(table[0]) == [table[0][0]]:
        return 0
    # A lone year names a column too, unless more years follow it.
    names = [
        cell
        for cell, below in zip_longest(*table[:2], fillvalue="")
        if len(table[0]) < 3 or not _PERIOD.fullmatch(cell) or not _is_amount(below)
    ]
    is_named = _is_names(table[0]) or _is_names(names) or _heads_values(table[0], table[1])
    if not is_named or _is_field_list(table):
        return 0
    count = 1
    while (
        count < min(3, len(table) - 1)
        and any(isinstance(cell, Spanned) for cell in table[count - 1])
        and all(len(cell) <= 60 for cell in table[count])
        and _is_names([cell for cell in table[count] if not _PERIOD.fullmatch(cell)] or ["year"])
    ):
        count += 1
    return count


def _is_amount(cell: str) -> bool:
    return is_value(cell) and not re.search(r"\d{4}", cell)


def _is_field_list(table: Sequence[Row]) -> bool:
    """Rows such as `Owner | Ada` and `Due | 2026-03-04`, the first of which names no column."""
    if all(row[0].endswith(":") for row in table[:2]):
        return True
    first, *rest = table
    if max(map(len, table)) != 2 or _is_usual_name(first[-1]) or "".join(first).islower():
        return False
    fields = sum(_is_usual_name(row[0]) for row in rest)
    if first[0].endswith(" by") or (fields > 1 and _is_usual_name(first[0])):
        return True
    cells = ["".join(row[1:]) for row in rest]
    values = sum(len(cell) < 30 and any(map(str.isdigit, cell)) for cell in cells)
    is_mixed = 0 < values < 0.6 * len(rest) and not _COLUMN_NAME.search(first[-1])
    return is_mixed and any(_COLUMN_NAME.search(row[0]) or is_value(row[-1]) for row in rest)
