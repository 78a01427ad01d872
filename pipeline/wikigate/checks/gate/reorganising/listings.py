"""Indexes and the log keep their lines, and gain only words that name pages and what was done."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.checks.gate.diff import Diff, error, words_in
from wikigate.checks.gate.reorganising.canon import Canon
from wikigate.checks.lint.context import Context
from wikigate.finding import Finding
from wikigate.phrases import clipped
from wikigate.wiki.listings.indexes import ROOT_INDEX
from wikigate.wiki.page import Page
from wikigate.wiki.pointers import Pointers

_LOG_WORDS = "Log Reorganisation into from to page pages contract version"


class _Line(NamedTuple):
    """`key` is its canonical text, whether it shows as prose, and whether it is the log's."""

    key: tuple[str, bool, bool]
    page: Page
    row: int

    def finding(self, rule: str, what: str) -> Finding:
        message = f"“{clipped(self.page.lines[self.row], 80)}” {what}"
        return error(rule, self.page.path, message, self.row * (rule != "text-lost"))


def listing_findings(diff: Diff, canon: Canon, operation: Reorganisation) -> Iterator[Finding]:
    """Lines may pass from one index to another."""
    olds = list(_lines(diff, diff.before, canon, canon.before))
    news = list(_lines(diff, diff.after, canon, canon.after))
    left = Counter(line.key for line in news)
    for line in olds:
        left[line.key] -= 1
        if left[line.key] < 0:
            yield line.finding("text-lost", "was removed or altered. Restore it.")
    known = {line.key for line in olds}
    for line in (line for line in news if line.key not in known):
        said = words_in(line.page.lines[line.row])
        if line.page.path == diff.layout.log:
            if not all(map(str.isdigit, said - _log_words(diff, operation))):
                yield line.finding("uncited", "says more than what was done. Remove the rest.")
        elif said - _index_words(diff, canon, line):
            yield line.finding("uncited", "says more than its page's description.")


def _lines(diff: Diff, side: Context, canon: Canon, pointers: Pointers) -> Iterator[_Line]:
    layout = diff.layout
    for path in filter(layout.is_markdown, diff.paths):
        if not layout.is_page(path) and (page := side.page(path)):
            for row, text in enumerate(canon.of(page, pointers).lines):
                if text.strip():
                    yield _Line((text.strip(), row in page.prose, path == layout.log), page, row)


def _log_words(diff: Diff, operation: Reorganisation) -> set[str]:
    titles = (page.title for page in map(diff.before.page, operation.paths) if page)
    return words_in(_LOG_WORDS, operation.action, operation.relation, operation.title, *titles)


def _index_words(diff: Diff, canon: Canon, line: _Line) -> set[str]:
    kinds, index = diff.contract.page_types, line.page
    texts = [ROOT_INDEX, index.path]
    texts += [f"{name} {name}s {kind.folder} {kind.description}" for name, kind in kinds.items()]
    for pointer in canon.after.found(Page(index.path, index.lines[line.row], diff.layout)):
        if page := diff.after.page(pointer.path):
            texts += [page.path, page.title, page.field("description")]
    return words_in(*texts)
