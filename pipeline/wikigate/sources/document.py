"""What a reader writes to: blocks of text, which become clean, redacted evidence lines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from wikigate.sources.guards import limits
from wikigate.sources.lettering.characters import HARD_BREAK, visible
from wikigate.sources.secrets import find_secrets, redact
from wikigate.sources.sentences import split_sentences
from wikigate.sources.tables.cells import Row
from wikigate.sources.tables.lines import table_lines
from wikigate.sources.wrapping import BULLET_SIGNS, LABELLED, dangles, join_lines

HIDDEN = "hidden text"
STRUCK = "struck-out text"
PICTURES = "pictures, which are not read"
COMMENTS = "comments"
TRACKED = "It has tracked changes, which were read as if accepted."

_Kind = Literal["prose", "line", "code", "position"]
_LONGEST_SENTENCE = 1_000
_LONGEST_LINE = 4_000


class Document:
    def __init__(self) -> None:
        self.secrets: set[str] = set()
        self.used_ocr = False
        self._blocks: list[tuple[_Kind, str, str]] = []
        self._quote_mark = ""
        self._texts: list[str] = []
        self._size = 0
        self._warnings: dict[str, None] = {}
        self._left_out: Counter[str] = Counter()

    def heading(self, level: int, text: str) -> None:
        self._add("line", "#" * max(1, min(level, 6)) + " ", text)

    def paragraph(self, text: str) -> None:
        if text.lstrip().startswith(tuple(BULLET_SIGNS)):
            self.item(text.lstrip()[1:])
        else:
            self._add("prose", "", text)

    def item(self, text: str, number: str = "") -> None:
        self._add("prose", f"- {self._one_line(number)} " if number.strip() else "- ", text)

    def line(self, text: str) -> None:
        """Text that stays on one line, however many sentences it holds."""
        self._add("line", "", text)

    def code(self, text: str) -> None:
        self._add("code", "", text)

    def table(self, rows: Sequence[Row], header_rows: int | None = None) -> None:
        for line in table_lines(rows, header_rows):
            self.line(line)

    def position(self, marker: Literal["page", "slide", "sheet", "time"], value: object) -> None:
        self._add("position", f"@{marker} ", str(value))

    @contextmanager
    def quoting(self, is_quoted: bool) -> Iterator[None]:
        """Marks every line that a mail quotes from an earlier one."""
        outer = self._quote_mark
        self._quote_mark = "> " if is_quoted else outer
        yield
        self._quote_mark = outer

    def warn(self, message: str) -> None:
        self._warnings[self._one_line(message)] = None

    def leave_out(self, what: str, count: int = 1) -> None:
        if count:
            self._left_out[what] += count

    def take_notes(self, other: "Document") -> None:
        """Adopt what another process noted while it read a part of this file."""
        self.secrets |= other.secrets
        self._warnings |= other._warnings
        self._left_out += other._left_out

    def redacted(self, text: str) -> str:
        """Readers call this before parsing markup that could break a secret up."""
        kinds = find_secrets(text)
        self.secrets.update(kinds)
        return redact(text) if kinds else text

    @property
    def warnings(self) -> tuple[str, ...]:
        counted = (f"Left out: {what} ({count:,})." for what, count in self._left_out.items())
        return (*self._warnings, *counted)

    def lines(self) -> list[str]:
        # Redacted as one text, because a private key may run over many blocks.
        texts = self._texts
        batches = (texts[start : start + 11_000] for start in range(0, len(texts), 10_000))
        if any(find_secrets("\0".join(batch)) for batch in batches):
            texts = self.redacted("\0".join(texts)).split("\0")
        lines: list[str] = []
        for (kind, mark, prefix), text in zip(self._blocks, texts, strict=False):
            for index, piece in enumerate(self._pieces(kind, text)):
                line = mark + (piece if index else prefix + piece)
                is_escaped = kind != "position" and line.lstrip("\\").startswith("@")
                lines.append("\\" + line if is_escaped else line)
            limits.LINES.check(len(lines))
        return lines

    def _one_line(self, text: str) -> str:
        return " ".join(self.redacted(visible(text)[0]).split())

    def _visible(self, text: str) -> str:
        text, dropped = visible(text)
        self.leave_out("invisible characters", dropped)
        if "\ufffd" in text:
            self.warn("Some characters could not be read and are shown as \ufffd.")
        return text

    def _add(self, kind: _Kind, prefix: str, text: str) -> None:
        text = self._visible(text)
        if text and not text.isspace():
            self._size += len(text)
            limits.CHARACTERS.check(self._size)
            limits.LINES.check(len(self._texts))
            self._blocks.append((kind, self._quote_mark, prefix))
            self._texts.append(text)

    def _pieces(self, kind: _Kind, text: str) -> Iterator[str]:
        if kind == "code":
            for line in text.splitlines():
                yield from _cut(line.rstrip(), _LONGEST_LINE)
            return
        for lines in _runs(text) if kind == "prose" else [text.splitlines()]:
            joined = join_lines(lines)
            if len(lines) > 1:
                joined = self.redacted(joined)
            if kind == "prose":
                for sentence in split_sentences(joined):
                    yield from _cut(sentence, _LONGEST_SENTENCE)
            else:
                yield from _cut(joined, _LONGEST_LINE)


def _runs(text: str) -> Iterator[list[str]]:
    """Groups of lines that read on: a typed break or a new `Label: value` ends one."""
    run: list[str] = []
    for typed in text.split(HARD_BREAK):
        for index, line in enumerate(filter(None, map(str.strip, typed.split("\n")))):
            if run and not dangles(run[-1]):
                is_field = LABELLED.match(line) and LABELLED.match(run[0]) and line[0].isupper()
                if is_field or (index == 0 and not line[0].islower()):
                    yield run
                    run = []
            run.append(line)
    yield run


def _cut(line: str, longest: int) -> Iterator[str]:
    """Text with no sentence ends is still cut, so that a citation stays readable."""
    start = 0
    while len(line) - start > longest:
        window = line[start : start + longest]
        breaks = (window.rfind(mark, longest // 2) for mark in (" | ", "; ", "；", ", ", "，", " "))
        length = next((found + 1 for found in breaks if found > 0), longest)
        if window[:length].strip():
            yield window[:length].strip()
        start += length
    if rest := line[start:].strip() if start else line:
        yield rest
