"""Links a subject's first mention on a page to the subject's own page."""

import re
from collections.abc import Iterable

from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.claims import without_code
from wikigate.wiki.layout import relative_link
from wikigate.wiki.page import Page

_WORD_CHARACTER = r"[^\W\u3040-\u30ff\u3400-\u9fff]"
# Shorter names, such as May or Will, are too often ordinary words when in lower case.
_SHORTEST_CASELESS_NAME = 6


class Linker:
    def __init__(self, page: Page, subjects: Iterable[PageInfo]) -> None:
        self._page = page.path
        self._done = {page.path, *page.linked_paths}
        self._paths: dict[str, str] = {}
        patterns = []
        # The page's own names take part, so that no shorter name is linked inside one of them.
        for subject in [PageInfo.of(page), *subjects]:
            for name in filter(re.compile(r"\w[^\[\]]").match, (subject.title, *subject.aliases)):
                self._paths.setdefault(name.lower(), subject.path)
                caseless = len(name) >= _SHORTEST_CASELESS_NAME
                patterns.append((len(name), f"(?{'i' * caseless}:{re.escape(name)})"))
        names = "|".join(pattern for _, pattern in sorted(set(patterns), reverse=True)) or "(?!)"
        self._mention = re.compile(
            rf"(?<!{_WORD_CHARACTER})(?<![!-])(?:{names})(?!{_WORD_CHARACTER}|[+#]|[-.]\d)"
        )

    def linked(self, markdown: str) -> str:
        result, position = "", 0
        for found in self._mention.finditer(without_code(markdown)):
            name = markdown[found.start() : found.end()]
            path = self._paths.get(name.lower())
            if path and path not in self._done:
                self._done.add(path)
                result += markdown[position : found.start()]
                result += f"[{name}]({relative_link(self._page, path)})"
                position = found.end()
        return result + markdown[position:]
