"""One Markdown file of the wiki, parsed as far as a caller asks."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wikigate.contract.plain_yaml import read_plain
from wikigate.wiki import structure
from wikigate.wiki.claims import SUPERSEDED, PageClaim, claims_in, prefix_length, unwrapped
from wikigate.wiki.layout import Layout
from wikigate.wiki.markup import escape, one_line, plain
from wikigate.wiki.snapshot import Snapshot, read_text
from wikigate.wiki.structure import Link

HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
FOOTNOTE_DEFINITION = re.compile(r" {0,3}\[\^([^\]\s]+)\]:")
_FRONTMATTER_END = re.compile(r"\n---[^\S\n]*+$", re.MULTILINE)
_LOCAL_TARGET = re.compile(r"\](?:\((?!https?://)|:)")
DISPUTE_OPENING = ("> [!WARNING]", "> Sources disagree.")
SETTLED_OPENING = ("> [!NOTE]", "> Sources disagreed; a reviewer chose between them.")
DISPUTE_ITEM = "> - "
SUCCESSOR_KEY = "superseded_by"
DISPUTE_DATE = re.compile(r">   \*\((?:dated|filed) \d{4}-\d\d-\d\d\)\*")
_PAGE_LIST_ITEM = re.compile(r"[-*] \[(?:\\.|[^\]\\])+\]\([^()\s:]+\.md\)")


def frames_dispute(line: str) -> bool:
    return line in DISPUTE_OPENING + SETTLED_OPENING or bool(DISPUTE_DATE.fullmatch(line))


def is_scaffolding(line: str) -> bool:
    """A line that code writes around claims, and that asserts nothing itself."""
    return frames_dispute(line) or bool(_PAGE_LIST_ITEM.fullmatch(line))


@dataclass(frozen=True)
class Heading:
    row: int
    level: int
    text: str


class Page:
    """Rows count lines from 0. A line keeps the carriage return that it had."""

    def __init__(self, path: str, text: str, layout: Layout) -> None:
        self.path, self.text, self.layout = path, text, layout
        self.lines = text.split("\n")

    @classmethod
    def read(cls, snapshot: Snapshot, path: str, layout: Layout) -> "Page | None":
        text = read_text(snapshot, path)
        return None if text is None else cls(path, text, layout)

    @cached_property
    def body_start(self) -> int:
        """The first row after the frontmatter; 0 when there is none."""
        if self.lines[0].lstrip("\ufeff").rstrip() != "---":
            return 0
        end = _FRONTMATTER_END.search(self.text)
        return self.text.count("\n", 0, end.end()) + 1 if end else 0

    @cached_property
    def body(self) -> str:
        return _encodable("\n".join(self.lines[self.body_start :])).removeprefix("\ufeff")

    @property
    def line_end(self) -> str:
        """What a new line must end in, before the newline, to match the others."""
        return "\r" if self.lines[0].endswith("\r") else ""

    @property
    def frontmatter(self) -> str:
        return _encodable("\n".join(self.lines[1 : max(self.body_start - 1, 0)]))

    @cached_property
    def _parsed(self) -> tuple[dict[str, Any], tuple[int, str] | None]:
        if not self.body_start:
            return {}, None
        if fields := read_plain(self.frontmatter):
            return fields, None
        import yaml

        from wikigate.contract.yaml_text import read_yaml, yaml_mistake

        try:
            fields = read_yaml(self.frontmatter)
        except yaml.YAMLError as error:
            return {}, yaml_mistake(error)
        if fields is None or isinstance(fields, dict):
            return fields or {}, None
        return {}, (1, "it is not a set of `key: value` lines")

    @property
    def fields(self) -> dict[str, Any]:
        return self._parsed[0]

    @property
    def frontmatter_mistake(self) -> tuple[int, str] | None:
        """The row and the problem, when the frontmatter cannot be read."""
        return self._parsed[1]

    def field(self, key: str) -> str:
        value = self.fields.get(key)
        return one_line(value) if isinstance(value, str) else ""

    def values(self, key: str) -> list[Any]:
        value = self.fields.get(key, [])
        return value if isinstance(value, list) else [value]

    def texts(self, key: str) -> list[str]:
        return [one_line(value) for value in self.values(key) if isinstance(value, str)]

    @property
    def sources(self) -> list[dict[str, Any]]:
        return [entry for entry in self.values("sources") if isinstance(entry, dict)]

    @property
    def is_retired(self) -> bool:
        return self.field("status").lower() == "deprecated"

    @property
    def successor(self) -> str | None:
        """The path of the page that took this one's place."""
        target = self.field(SUCCESSOR_KEY)
        return self.layout.resolve(self.path, target) if target else None

    @cached_property
    def title(self) -> str:
        if title := self.field("title"):
            return title
        stem = posixpath.basename(self.path).removesuffix(".md")
        return next((heading.text for heading in self.headings if heading.level == 1), stem)

    @cached_property
    def _structure(self) -> tuple[set[int], list[Link]]:
        return structure.verbatim_and_links(self.body, self.body_start)

    @property
    def may_hold_verbatim(self) -> bool:
        return structure.may_hold_verbatim(self.body)

    @cached_property
    def _verbatim_rows(self) -> set[int]:
        return self._structure[0] if self.may_hold_verbatim else set()

    @property
    def links(self) -> list[Link]:
        return self._structure[1]

    @property
    def local_links(self) -> list[Link]:
        """At least those that lead to files. A page that can have none is not parsed."""
        return self.links if _LOCAL_TARGET.search(self.text) else []

    @cached_property
    def html(self) -> list[tuple[int, str]]:
        return structure.html_lines(self.body, self.body_start)

    @property
    def heading_texts(self) -> list[str]:
        return structure.heading_texts(self.body)

    @property
    def writable_end(self) -> int:
        """Where the page ends, or where a code block or comment begins that never does."""
        row = len(self.lines) + 2
        while row - 1 in self._verbatim_rows:
            row -= 1
        return min(row, len(self.lines))

    @cached_property
    def prose(self) -> dict[int, str]:
        """The body's lines by row, without those in code and HTML blocks."""
        verbatim, lines = self._verbatim_rows, _encodable(self.text).split("\n")[self.body_start :]
        found = dict(enumerate(map(str.rstrip, lines), self.body_start))
        return {row: found[row] for row in found if row not in verbatim} if verbatim else found

    @cached_property
    def headings(self) -> list[Heading]:
        found = ((row, HEADING.match(line.lstrip("\ufeff"))) for row, line in self.prose.items())
        return [Heading(row, len(match[1]), plain(match[2])) for row, match in found if match]

    @cached_property
    def footnotes(self) -> dict[str, int]:
        """The row of each definition, by its label in lower case."""
        found = ((row, FOOTNOTE_DEFINITION.match(line)) for row, line in self.prose.items())
        return {match[1].casefold(): row for row, match in found if match}

    @cached_property
    def claims(self) -> list[PageClaim]:
        if ".evidence/" not in self.text:
            return []
        found = [
            claim
            for row, line in self.prose.items()
            for claim in claims_in(line, row, self.path, self.layout)
        ]
        taken = {claim.row: claim.end for claim in found}
        return [unwrapped(claim, self.prose, taken) for claim in found]

    @cached_property
    def remarks(self) -> list[PageClaim]:
        """Sentences without a citation, as people write them."""
        from wikigate.sources.sentences import split_sentences

        skipped = {*self.footnotes.values(), *(heading.row for heading in self.headings)}
        rests = dict(self.prose)
        # Right to left, so that the offsets of a line's other claims stay true.
        for claim in reversed(self.claims):
            rests[claim.row] = f"{rests[claim.row][: claim.start]} {rests[claim.row][claim.end :]}"
            rests |= {row: rests[row][:start] for row, start in claim.wrapped}
        remarks = []
        for row, line in self.prose.items():
            rest = rests[row][prefix_length(line) :].removeprefix(SUPERSEDED).strip()
            if row in skipped or not re.search(r"\w", rest) or is_scaffolding(line):
                continue
            for sentence in split_sentences(plain(rest)):
                remarks.append(PageClaim(row, 0, len(line), escape(sentence), "", sentence, ()))
        return remarks

    @property
    def statements(self) -> list[PageClaim]:
        return self.claims + self.remarks

    def statement(self, statement_id: str) -> PageClaim | None:
        return next((found for found in self.statements if found.id == statement_id), None)

    @cached_property
    def disputes(self) -> list[range]:
        """The rows of each block of disagreeing claims, its two opening lines included."""
        blocks = []
        for row, line in self.prose.items():
            if (line, self.prose.get(row + 1)) in (DISPUTE_OPENING, SETTLED_OPENING):
                end = row + 2
                while (item := self.prose.get(end, "")).startswith(
                    DISPUTE_ITEM
                ) or DISPUTE_DATE.fullmatch(item):
                    end += 1
                blocks.append(range(row, end))
        return blocks

    @cached_property
    def linked_paths(self) -> set[str]:
        targets = {link.target.partition("#")[0] for link in self.links}
        return set(filter(None, (self.layout.resolve(self.path, target) for target in targets)))

    def source_entry(self, source: str) -> dict[str, Any] | None:
        for entry in self.sources:
            if self.layout.resolve(self.path, str(entry.get("resource", ""))) == source:
                return entry
        return None

    def section_of(self, row: int) -> str:
        above = [heading for heading in self.headings if heading.row < row]
        return above[-1].text if above and above[-1].level > 1 else ""


def _encodable(text: str) -> str:
    """Bytes that were not UTF-8 become question marks, one for one."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
