"""A spreadsheet's cells as displayed, whichever format they came from."""

from dataclasses import dataclass, field

from wikigate.sources.document import Document
from wikigate.sources.guards import limits
from wikigate.sources.tables.cells import Spanned

HIDDEN_SHEETS = "hidden sheets"
HIDDEN_ROWS = "hidden rows"
HIDDEN_COLUMNS = "hidden columns"


@dataclass
class Sheet:
    """Rows and columns count from 0; a merged range is (top, left, bottom, right), inclusive."""

    name: str
    rows: dict[int, list[str]] = field(default_factory=dict)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def write(self, document: Document) -> None:
        self._fill_merged()
        document.leave_out(HIDDEN_ROWS, len(self.hidden_rows & self.rows.keys()))
        hidden_with_text = set()
        table: list[list[str]] = []
        previous = -1
        for index, row in sorted(self.rows.items()):
            if index > previous + 1 and index - 1 not in self.hidden_rows:
                table.append([])
            previous = index
            if index in self.hidden_rows:
                continue
            if self.hidden_columns:
                hidden_with_text |= {i for i, c in enumerate(row) if c and i in self.hidden_columns}
                row = [cell for i, cell in enumerate(row) if i not in self.hidden_columns]
            table.append(row)
        document.leave_out(HIDDEN_COLUMNS, len(hidden_with_text))
        if table and self.name:
            document.position("sheet", self.name)
        document.table(table)

    def _fill_merged(self) -> None:
        last_row = max(self.rows, default=0)
        width = max(map(len, self.rows.values()), default=0)
        filled = 0
        for top, left, bottom, right in self.merged:
            text = "".join(self.rows.get(top, [])[left : left + 1])
            right = min(right, width - 1)
            for index in range(top, min(bottom, last_row) + 1) if text else ():
                filled += right + 1 - left
                limits.CELLS.check(filled)
                if row := self.rows.get(index):
                    row += [""] * (left - len(row))
                    row[left : right + 1] = [text] + [Spanned(text)] * (right - left)
