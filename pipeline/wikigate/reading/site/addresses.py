"""Where each page and picture lies in the site, and what a link may lead to."""

import base64
import posixpath
from urllib.parse import quote

from wikigate.checks.lint.context import Context
from wikigate.wiki.layout import name_key
from wikigate.wiki.page import Page

HOME = "index.html"
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif")


class Addresses:
    """`pictures` gathers the files that pages show. No other file of the wiki is copied."""

    def __init__(self, wiki: Context, pages: dict[str, Page], files: set[str]) -> None:
        self._wiki, self._layout, self._pages, self._files = wiki, wiki.layout, pages, files
        self.pictures: dict[str, bytes] = {}
        self._names: dict[str, str] = {}
        for path in sorted(files):
            self._names.setdefault(name_key(posixpath.basename(path).removesuffix(".md")), path)
        for path, page in pages.items():
            for name in (page.title, *page.texts("aliases")):
                self._names.setdefault(name_key(name), path)

    def file(self, path: str) -> str:
        inner = path.removeprefix(self._layout.in_wiki(""))
        if inner == "index.md":
            return HOME
        return f"wiki/{inner.removesuffix('.md')}.html" if path in self._pages else f"wiki/{inner}"

    def url(self, path: str) -> str:
        """From the site's root."""
        return quote(self.file(path), errors="surrogateescape")

    def linked(self, page: Page, target: str) -> str | None:
        path = self._layout.resolve(page.path, target)
        options = (path, f"{path}.md", posixpath.normpath(f"{path}/index.md")) if path else ()
        return next((option for option in options if option in self._files), None)

    def named(self, page: Page, name: str) -> str | None:
        found = self.linked(page, quote(name)) or self.linked(page, quote(f"/{name}"))
        return found or self._names.get(name_key(posixpath.basename(name).removesuffix(".md")))

    def picture(self, path: str | None, root: str) -> str | None:
        is_picture = path and path.lower().endswith((*_PICTURES, ".svg"))
        if not (path and is_picture) or self._layout.is_evidence(path):
            return None
        data = self._wiki.snapshot.read(path) or b""
        if path.lower().endswith(".svg"):
            # As a file of its own, it could be opened, and would then run its scripts.
            return f"data:image/svg+xml;base64,{base64.b64encode(data).decode()}"
        self.pictures[self.file(path)] = data
        return root + self.url(path)


def root_from(file: str) -> str:
    return "../" * file.count("/")
