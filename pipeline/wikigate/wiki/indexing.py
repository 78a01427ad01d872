"""Brings the catalog's tables in line with a snapshot, reading only the files that changed."""

import posixpath
import re
import sqlite3
from collections.abc import Callable, Iterator

from wikigate.sources.evidence import Evidence
from wikigate.wiki.layout import Layout
from wikigate.wiki.page import Page
from wikigate.wiki.page_info import PageInfo
from wikigate.wiki.snapshot import Snapshot
from wikigate.wiki.subjects import subject_key
from wikigate.wiki.terms import spaced

_LINK_TARGET = re.compile(r"\]\(([^()\s]*)\)")
_FOOTNOTE_MARK = re.compile(r"\[\^[^\]\s]{1,200}\]")
_PASSAGE_CHARACTERS = 600
_PAGES_AT_ONCE = 1000


def _changed(
    database: sqlite3.Connection,
    table: str,
    files: dict[str, str],
    wanted: Callable[[str], bool],
    *dependents: tuple[str, str],
) -> dict[str, str]:
    """Forgets what no longer stands as it was indexed, and returns the files to index."""
    current = set()
    for row_id, path, known in database.execute(
        f"SELECT id, path, version FROM {table}"
    ).fetchall():
        if files.get(path) == known and wanted(path):
            current.add(path)
        else:
            for name, column in ((table, "id"), *dependents):
                database.execute(f"DELETE FROM {name} WHERE {column} = ?", [row_id])
    return {
        path: version
        for path, version in files.items()
        # SQLite cannot hold a name that is not valid Unicode.
        if path not in current and wanted(path) and path == path.encode(errors="ignore").decode()
    }


def update_pages(database: sqlite3.Connection, snapshot: Snapshot, layout: Layout) -> None:
    files, dependents = snapshot.files(layout.wiki), (("keys", "page"), ("words", "rowid"))
    changed = list(_changed(database, "pages", files, layout.is_page, *dependents).items())
    [(last_id,)] = database.execute("SELECT coalesce(max(id), 0) FROM pages")
    # Table by table, since FTS5 writes out its buffer whenever another statement runs.
    for start in range(0, len(changed), _PAGES_AT_ONCE):
        pages, keys, words = [], list[tuple[str, int]](), []
        for path, version in changed[start : start + _PAGES_AT_ONCE]:
            if page := Page.read(snapshot, path, layout):
                info, last_id = PageInfo.of(page), last_id + 1
                pages.append((last_id, path, version, info.dumps()))
                keys += ((key, last_id) for key in set(_keys(page, info)))
                words.append((last_id, *map(spaced, _texts(page, info))))
        database.executemany("INSERT INTO pages VALUES (?, ?, ?, ?)", pages)
        database.executemany("INSERT INTO keys VALUES (?, ?)", keys)
        sql = "INSERT INTO words (rowid, names, body, about) VALUES (?, ?, ?, ?)"
        database.executemany(sql, words)


def _texts(page: Page, info: PageInfo) -> Iterator[str]:
    yield " ".join([info.title, *info.aliases])
    yield _FOOTNOTE_MARK.sub(" ", _LINK_TARGET.sub(" ", page.body))
    yield " ".join([info.description, *info.tags])


def _keys(page: Page, info: PageInfo) -> Iterator[str]:
    yield f"path {page.path.casefold()}"
    yield f"title {subject_key(info.title)}"
    yield f"type {info.type.casefold()}"
    yield f"trust {info.trust}"
    yield f"status {info.status}"
    yield from (f"alias {subject_key(alias)}" for alias in info.aliases)
    yield from (f"tag {tag.casefold()}" for tag in info.tags)
    for target in {target.partition("#")[0] for target in _LINK_TARGET.findall(page.body)}:
        yield f"link {page.layout.resolve(page.path, target)}"
    if not page.field("title"):
        yield f"alias {subject_key(posixpath.basename(page.path).removesuffix('.md'))}"
    if resource := page.field("resource"):
        yield f"resource {page.layout.resolve(page.path, resource)}"


def update_passages(database: sqlite3.Connection, snapshot: Snapshot, layout: Layout) -> None:
    files, words = snapshot.files(layout.evidence_folder), ("passage_words", "rowid")
    for path, version in _changed(database, "passages", files, layout.is_evidence, words).items():
        evidence = Evidence.parse((snapshot.read(path) or b"").decode(errors="replace"))
        name = spaced(posixpath.splitext(posixpath.basename(layout.source_of(path)))[0])
        for lines in _passages(evidence):
            row = [path, version, lines[0], lines[-1]]
            added = database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", row)
            sql = "INSERT INTO passage_words (rowid, names, body, about) VALUES (?, '', ?, ?)"
            database.execute(sql, [added.lastrowid, spaced(evidence.quote(lines)), name])


def _passages(evidence: Evidence) -> Iterator[list[int]]:
    lines, size = [], 0
    for number in evidence.citable():
        lines.append(number)
        size += len(evidence.text(number))
        if size >= _PASSAGE_CHARACTERS:
            yield lines
            lines, size = [], 0
    if lines:
        yield lines
