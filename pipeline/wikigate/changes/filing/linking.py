"""Links a subject's first mention on a page to the subject's own page."""

import posixpath
import re
from collections.abc import Iterable

from wikigate.changes.draft import Draft
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.claims import without_code
from wikigate.wiki.layout import name_key, relative_link
from wikigate.wiki.page import Page
from wikigate.wiki.references import wikilinks

_WORD_CHARACTER = r"[^\W\u3040-\u30ff\u3400-\u9fff]"
# Shorter names, such as May or Will, are too often ordinary words when in lower case.
_SHORTEST_CASELESS_NAME = 6
_FITS_A_WIKILINK = re.compile(r"[^\[\]|#^\\<>`*_$~&]+")


class Linker:
    def __init__(self, draft: Draft, page: Page, subjects: Iterable[PageInfo]) -> None:
        self._draft, self._page = draft, page.path
        self._done = {page.path, *page.linked_paths}
        self._paths: dict[str, str] = {}
        wikilinked = {_file_key(link.target.partition("#")[0]) for link in wikilinks(page)}
        patterns = []
        # The page's own names take part, so that no shorter name is linked inside one of them.
        for subject in [PageInfo.of(page), *subjects]:
            if wikilinked & {_file_key(subject.path), name_key(subject.title)}:
                self._done.add(subject.path)
            for name in filter(re.compile(r"\w[^\[\]]").match, (subject.title, *subject.aliases)):
                self._paths.setdefault(name.lower(), subject.path)
                caseless = len(name) >= _SHORTEST_CASELESS_NAME
                patterns.append((len(name), f"(?{'i' * caseless}:{re.escape(name)})"))
        names = "|".join(pattern for _, pattern in sorted(set(patterns), reverse=True)) or "(?!)"
        self._mention = re.compile(
            rf"(?<!{_WORD_CHARACTER})(?<![!/-])(?:{names})(?!{_WORD_CHARACTER}|[+#]|[-.]\d)"
        )

    def linked(self, markdown: str) -> str:
        result, position = "", 0
        for found in self._mention.finditer(without_code(markdown)):
            name = markdown[found.start() : found.end()]
            path = self._paths.get(name.lower())
            if path and path not in self._done and not _runs_on(name, markdown[found.end() :]):
                self._done.add(path)
                result += markdown[position : found.start()] + self._link(name, path)
                position = found.end()
        return result + markdown[position:]

    def _link(self, name: str, path: str) -> str:
        if self._draft.contract.links == "wikilinks":
            target = self._wikilink_target(path)
            if _FITS_A_WIKILINK.fullmatch(target + name):
                return f"[[{name}]]" if name == target else f"[[{target}|{name}]]"
        return f"[{name}]({relative_link(self._page, path)})"

    def _wikilink_target(self, path: str) -> str:
        """The file's name alone, unless a page of another type has it too."""
        draft, file = self._draft, posixpath.basename(path)
        folders = {".", *(kind.folder for kind in draft.contract.page_types.values())}
        others = {draft.layout.in_wiki(folder, file) for folder in folders} - {path}
        is_shared = any(draft.text(other) is not None for other in others)
        inner = path.removeprefix(draft.layout.in_wiki(""))
        return (inner if is_shared else file).removesuffix(".md")


def _file_key(path: str) -> str:
    return name_key(posixpath.basename(path).removesuffix(".md"))


def _runs_on(name: str, rest: str) -> bool:
    """Whether it only begins a longer name, as Free Software does Free Software Foundation."""
    is_followed = rest[:1] in (" ", "/") and rest[1:2].isupper() and not re.match(r" I\b", rest)
    return is_followed and name.rpartition(" ")[2][:1].isupper()
