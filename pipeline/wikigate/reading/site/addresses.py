"""Where each page and picture lies in the site, and what a link may lead to."""

import os
from urllib.parse import quote

from wikigate.checks.lint.pointers import Kind
from wikigate.checks.lint.survey import Survey
from wikigate.wiki.snapshot import GitSnapshot

HOME = "index.html"
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")


class Addresses:
    def __init__(self, survey: Survey, home: str) -> None:
        self.layout, self._survey, self._home = survey.layout, survey, home
        self._top = self.layout.in_wiki("")
        self._urls: dict[str, str] = {}
        others = set(survey.files).difference(survey.linted, survey.records)
        own = [*survey.linted, *filter(self._is_attachment, others)]
        self.publishable = set(filter(self._is_regular, own))

    def _is_attachment(self, path: str) -> bool:
        is_hidden = "/." in f"/{path.removeprefix(self._top)}"
        return not (path.endswith(".md") or is_hidden or self.layout.is_source(path))

    def _is_regular(self, path: str) -> bool:
        """A symbolic link could put a whole source, or a token from .git, in a page's place."""
        snapshot = self._survey.wiki.snapshot
        if isinstance(snapshot, GitSnapshot):
            return snapshot.is_regular_file(path)
        return not os.path.islink(f"{self._home}/{path}")  # noqa: PTH114

    def file(self, path: str) -> str:
        inner = path.removeprefix(self._top)
        if inner == "index.md":
            return HOME
        return f"wiki/{inner.removesuffix('.md')}.html" if path.endswith(".md") else f"wiki/{inner}"

    def url(self, path: str) -> str:
        """From the site's root."""
        if path not in self._urls:
            self._urls[path] = quote(self.file(path), errors="surrogateescape")
        return self._urls[path]

    def published(self, origin: str, kind: Kind, target: str) -> str | None:
        """The file that a pointer means, if it may be published."""
        if kind == "link" and target in self.publishable:
            return target
        found = self._survey.resolve(origin, (0, kind, target, ""))
        return next((path for path in found if path in self.publishable), None)


class Links:
    """Follows one page's links. Notes each in `asked`, and the `pictures` that must be copied."""

    def __init__(self, addresses: Addresses, page: str) -> None:
        self._addresses, self._page = addresses, page
        self._root = root_from(addresses.file(page))
        self.asked: set[tuple[Kind, str]] = set()
        self.pictures: set[str] = set()

    def linked(self, target: str) -> str | None:
        path = self._addresses.layout.resolve(self._page, target)
        return None if path is None else self._published("link", path)

    def named(self, name: str) -> str | None:
        return self._published("wikilink", name)

    def _published(self, kind: Kind, target: str) -> str | None:
        self.asked.add((kind, target))
        return self._addresses.published(self._page, kind, target)

    def url(self, path: str) -> str:
        return self._root + self._addresses.url(path)

    def picture(self, path: str | None) -> str | None:
        """The address of a file that can be shown as a picture."""
        is_picture = path and path.lower().endswith(_PICTURES)
        if not (path and is_picture) or self._addresses.layout.is_evidence(path):
            return None
        self.pictures.add(path)
        return self.url(path)


def root_from(file: str) -> str:
    return "../" * file.count("/")
