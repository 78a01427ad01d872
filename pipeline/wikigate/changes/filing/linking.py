"""Links a subject's first mention on a page to the subject's own page."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from wikigate.changes.draft import Draft
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.claims import without_code
from wikigate.wiki.layout import name_key, relative_link
from wikigate.wiki.page import Page
from wikigate.wiki.references import wikilinks

_WORD_CHARACTER = r"[^\W\u3040-\u30ff\u3400-\u9fff]"
_NAME_START = re.compile(rf"(?<!{_WORD_CHARACTER})(?<![!/-])")
_NAME_END = re.compile(rf"(?!{_WORD_CHARACTER}|[+#]|[-.]\d)")
_LINKABLE = re.compile(r"\w[^\[\]]")
# Shorter names, such as May or Will, are too often ordinary words when in lower case.
_SHORTEST_CASELESS_NAME = 6
_FITS_A_WIKILINK = re.compile(r"[^\[\]|#^\\<>`*_$~&]+")


class Linker:
    def __init__(self, draft: Draft, page: Page, subjects: Iterable[PageInfo]) -> None:
        self._draft, self._page = draft, page.path
        self._done = {page.path, *page.linked_paths}
        self._names: set[str] = set()
        self._paths: dict[str, str] = {}
        wikilinked = {_file_key(link.target.partition("#")[0]) for link in wikilinks(page)}
        # The page's own names take part, so that no shorter name is linked inside one of them.
        for subject in [PageInfo.of(page), *subjects]:
            if wikilinked and wikilinked & {_file_key(subject.path), name_key(subject.title)}:
                self._done.add(subject.path)
            for name in filter(_LINKABLE.match, (subject.title, *subject.aliases)):
                self._names.add(name)
                self._paths.setdefault(name.lower(), subject.path)

    def linked(self, markdown: str) -> str:
        result, position = "", 0
        for start, end in self._mentions(without_code(markdown)):
            name = markdown[start:end]
            path = self._paths.get(name.lower())
            if path and path not in self._done and not _runs_on(name, markdown[end:]):
                self._done.add(path)
                result += markdown[position:start] + self._link(name, path)
                position = end
        return result + markdown[position:]

    def _mentions(self, text: str) -> Iterator[tuple[int, int]]:
        """From left to right, and the longest where they overlap."""
        lowered, position = text.lower(), 0
        spans = [
            found.span()
            for name in self._names
            if name.lower() in lowered
            for found in re.finditer(
                re.escape(name), text, re.IGNORECASE if len(name) >= _SHORTEST_CASELESS_NAME else 0
            )
            if _NAME_START.match(text, found.start()) and _NAME_END.match(text, found.end())
        ]
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= position:
                position = end
                yield start, end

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
