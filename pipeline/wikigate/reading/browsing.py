"""Lists a wiki's pages, and finds a page or lines of evidence by whatever name a reader has."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from wikigate.errors import RefusedError
from wikigate.phrases import clipped, counted
from wikigate.reading.opening.library import OpenWiki
from wikigate.reading.searching.ranking import allowed
from wikigate.reading.searching.search import Filters, best_pages
from wikigate.wiki.catalog import PageInfo

_LINES = r"(?s)(.+?)(?:#L|:)(\d{1,9})(?:-L?(\d{1,9}))?"
_SUGGESTIONS = 5
_LONGEST_NAME = 1000


class NotFoundError(RefusedError):
    """No page has that name. `suggestions` are the paths of the closest ones."""

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = list(suggestions)


@dataclass(frozen=True)
class Topic:
    """A page in a listing. `trust` is its OKF tier, and `stale` says that its date has passed."""

    wiki: str
    path: str
    title: str
    type: str
    description: str
    tags: tuple[str, ...]
    trust: str
    status: str
    stale: bool

    @classmethod
    def of(cls, wiki: OpenWiki, page: PageInfo) -> "Topic":
        return cls(
            wiki.name, page.path, page.title, page.type, page.description, page.tags, page.trust,
            page.status, page.is_stale,
        )  # fmt: skip


@dataclass(frozen=True)
class Document(Topic):
    """A page, an index, the log or evidence. `text` begins at line `first_line` of the file."""

    text: str
    first_line: int
    total_lines: int
    is_evidence: bool


def topics(wiki: OpenWiki, filters: Filters | None = None, folder: str = "") -> list[Topic]:
    """By path, without deprecated pages."""
    condition, values = allowed((filters or Filters()).keys())
    rows = wiki.catalog.rows(f"SELECT info FROM pages WHERE {condition} ORDER BY path", values)
    inside = tuple(posixpath.join(path, "") for path in _spellings(wiki, folder))
    pages = (PageInfo.loads(info) for (info,) in rows)
    return [Topic.of(wiki, page) for page in pages if page.path.startswith(inside)]


def find(wikis: Sequence[OpenWiki], name: str) -> tuple[OpenWiki, str, range | None]:
    """`[WIKI:]NAME[#LFIRST-LLAST]`, where NAME is a path, a title, an alias or a source."""
    name = name.strip().encode(errors="replace").decode()[:_LONGEST_NAME]
    prefix, _, rest = name.partition(":")
    readings = [(wikis, name), ([wiki for wiki in wikis if wiki.name == prefix], rest)]
    for among, wanted in readings:
        ranged = re.fullmatch(_LINES, wanted)
        # The sign in C# starts no fragment.
        unanchored = re.sub(r"#[^#\s][^#]*\Z", "", wanted)
        tries: list[tuple[str, range | None]] = [(wanted, None), (unanchored, None)]
        if ranged:
            tries.insert(1, (ranged[1], range(int(ranged[2]), int(ranged[3] or ranged[2]) + 1)))
        for text, lines in tries:
            found = [(wiki, path) for wiki in among for path in _paths_named(wiki, text)]
            if len(found) == 1:
                return *found[0], lines
            if found:
                choices = [_address(wikis, wiki, path) for wiki, path in found]
                raise _miss(f"More than one page is called {text}. Name one:", choices)
    close = _close_matches(wikis, name)
    advice = "Did you mean:" if close else "List the pages, or search."
    raise _miss(f"No page is called {clipped(name, 80)}. {advice}", close)


def document(wiki: OpenWiki, path: str, lines: range | None = None) -> Document:
    text = wiki.text(path) or ""
    rows = text.removesuffix("\n").split("\n")
    if lines is not None:
        if not (lines and 1 <= lines.start <= len(rows)):
            raise RefusedError(f"{path} has {counted(len(rows), 'line')}. Name lines among them.")
        text = "\n".join(rows[lines.start - 1 : lines.stop - 1])
    if wiki.layout.is_evidence(path):
        info = PageInfo(path, wiki.layout.source_of(path), "Evidence", "", ())
    else:
        info = next(iter(wiki.catalog.at([path])), PageInfo(path, path, "", "", ()))
    first = 1 if lines is None else lines.start
    return Document(
        **vars(Topic.of(wiki, info)), text=text, first_line=first, total_lines=len(rows),
        is_evidence=wiki.layout.is_evidence(path),
    )  # fmt: skip


def _miss(message: str, choices: list[str]) -> NotFoundError:
    return NotFoundError(message + "".join(f"\n  {choice}" for choice in choices), choices)


def _address(wikis: Sequence[OpenWiki], wiki: OpenWiki, path: str) -> str:
    return f"{wiki.name}:{path}" if len(wikis) > 1 else path


def _spellings(wiki: OpenWiki, name: str) -> Iterator[str]:
    """From the repository's root or the wiki's. A link copied from a page starts with `../`."""
    for spelled in dict.fromkeys([name, unquote(name)]):
        path = posixpath.normpath("/" + spelled.replace("\\", "/")).lstrip("/")
        yield from (path, wiki.layout.in_wiki(path))


def _paths_named(wiki: OpenWiki, name: str) -> list[str]:
    """Only the wiki's own files can be named, so nothing else is ever read."""
    layout, paths = wiki.layout, list(_spellings(wiki, name))

    def existing(candidates: list[str]) -> list[str]:
        own = (path for path in candidates if layout.is_markdown(path) or layout.is_evidence(path))
        return [path for path in own if wiki.snapshot.read(path) is not None][:1]

    def with_file_name() -> list[str]:
        ending = f"/{paths[0].removesuffix('.md').casefold()}.md"
        files = wiki.snapshot.files(layout.wiki)
        return [p for p in files if f"/{p}".casefold().endswith(ending) and existing([p])]

    def titled() -> list[str]:
        pages = wiki.catalog.named(name)
        exact = [page for page in pages if page.title.casefold() == name.casefold()] or pages
        return [page.path for page in [p for p in exact if p.status != "deprecated"] or exact]

    # A bare bundle's sources lie beside it, and are named without the `../`.
    inside = paths[0].removeprefix(layout.sources.removeprefix("../") + "/")
    return (
        existing(paths + [f"{path}.md" for path in paths])
        or (titled() if name else [])
        or existing([posixpath.join(path, "index.md") for path in paths])
        or existing([layout.evidence_of(inside)])
        or sorted(with_file_name())
    )


def _close_matches(wikis: Sequence[OpenWiki], name: str) -> list[str]:
    """Names that are spelled alike, then pages that hold the words."""
    from rapidfuzz import fuzz, process, utils

    wanted = posixpath.basename(name).removesuffix(".md")
    names = [
        (known, _address(wikis, wiki, page.path))
        for wiki in wikis
        for page in wiki.catalog.pages()
        for known in (page.title, *page.aliases, posixpath.basename(page.path)[:-3])
        # A very short name is part of almost any other.
        if len(known) * 2 >= len(wanted)
    ]
    alike = process.extract(
        wanted, [known for known, _ in names], scorer=fuzz.WRatio,
        processor=utils.default_process, score_cutoff=70, limit=_SUGGESTIONS * 3,
    )  # fmt: skip
    holding = [_address(wikis, w, page.path) for w, page in best_pages(wikis, wanted, 3)[1]]
    return list(dict.fromkeys([*(names[at][1] for *_, at in alike), *holding]))[:_SUGGESTIONS]
