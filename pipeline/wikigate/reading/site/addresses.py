"""Where each page and picture lies in the site, and what a link may lead to."""

import base64
import re
from urllib.parse import quote

from wikigate.checks.lint.pointers import Pointer
from wikigate.checks.lint.survey import Survey
from wikigate.wiki.page import Page

HOME = "index.html"
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif")
_SVG_SIZE = re.compile(rb"""\s(width|height|viewBox)=["']([\w .,%-]{1,80})["']""")
_FROM_ZERO = re.compile(rb'(viewBox=") *(?:[\d.-]+[ ,]+){2}')


class Addresses:
    """`pictures` gathers the files that pages show. No other file of the wiki is copied."""

    def __init__(self, survey: Survey, publishable: set[str]) -> None:
        self._survey, self._layout, self._publishable = survey, survey.layout, publishable
        self.pictures: dict[str, bytes] = {}

    def file(self, path: str) -> str:
        inner = path.removeprefix(self._layout.in_wiki(""))
        if inner == "index.md":
            return HOME
        return f"wiki/{inner.removesuffix('.md')}.html" if path.endswith(".md") else f"wiki/{inner}"

    def url(self, path: str) -> str:
        """From the site's root."""
        return quote(self.file(path), errors="surrogateescape")

    def linked(self, page: Page, target: str) -> str | None:
        path = self._layout.resolve(page.path, target)
        return None if path is None else self._published(page, (0, "link", path, ""))

    def named(self, page: Page, name: str) -> str | None:
        return self._published(page, (0, "wikilink", name, ""))

    def _published(self, page: Page, pointer: Pointer) -> str | None:
        found = self._survey.resolve(page.path, pointer)
        return next((path for path in found if path in self._publishable), None)

    def picture(self, path: str | None, root: str) -> str | None:
        is_picture = path and path.lower().endswith((*_PICTURES, ".svg"))
        if not (path and is_picture) or self._layout.is_evidence(path):
            return None
        if (file := self.file(path)) not in self.pictures:
            data = self._survey.wiki.snapshot.read(path) or b""
            self.pictures[file] = _framed(data) if path.lower().endswith(".svg") else data
        return root + self.url(path)


def _framed(svg: bytes) -> bytes:
    """An SVG file that is opened runs its scripts. As a picture inside another, it cannot."""
    opening = svg.partition(b"<svg")[2].partition(b">")[0]
    size = b"".join(b' %s="%s"' % pair for pair in dict(_SVG_SIZE.findall(opening)).items())
    image = b'<image width="100%" height="100%" href="data:image/svg+xml;base64,'
    return b'<svg xmlns="http://www.w3.org/2000/svg"%s>%s%s"/></svg>' % (
        _FROM_ZERO.sub(rb"\g<1>0 0 ", size),
        image,
        base64.b64encode(svg),
    )


def root_from(file: str) -> str:
    return "../" * file.count("/")
