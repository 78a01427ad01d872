"""Finds pages by name, by what they cite and by their words, without reading the whole wiki.

The SQLite file is only a cache: each question first brings it in line with the snapshot asked
about, reading just the files whose version differs.
"""

import json
import posixpath
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from wikigate.version import __version__
from wikigate.wiki.layout import Layout, short_hash
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import Snapshot
from wikigate.wiki.subjects import run_together, singular_words, subject_key

_TABLES = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS state (version TEXT);
CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, path UNIQUE, version, info);
CREATE TABLE IF NOT EXISTS keys (key, page, PRIMARY KEY (key, page)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS keys_by_page ON keys (page);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(names, body, tokenize = 'porter unicode61');
CREATE TABLE IF NOT EXISTS facts (kind, version, value, PRIMARY KEY (kind, version));
"""
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2,}")
_LINK_TARGET = re.compile(r"\]\(([^()\s]*)\)")
_QUERY_WORDS = 40
_LONGEST_NAME = 6

Fact = TypeVar("Fact")


@dataclass(frozen=True)
class PageInfo:
    path: str
    title: str
    type: str
    description: str
    aliases: tuple[str, ...]

    @classmethod
    def of(cls, page: Page) -> "PageInfo":
        aliases = tuple(page.texts("aliases"))
        return cls(page.path, page.title, page.field("type"), page.field("description"), aliases)


class Cache:
    """One repository's cache. With no name, or no usable cache folder, it lives in memory."""

    def __init__(self, name: str | None = None) -> None:
        self._file: Path | None = None
        if name:
            self._file = user_cache_path("wikigate") / f"{short_hash(name, __version__)}.sqlite"
        self._connection: sqlite3.Connection | None = None

    def run(self, work: Callable[[sqlite3.Connection], Fact]) -> Fact:
        try:
            with self._transaction() as database:
                return work(database)
        except (sqlite3.Error, OSError):
            # Damaged, locked or unwritable: this run goes without, and the next starts afresh.
            if self._file is None:
                raise
            if self._file.is_file():
                self._file.unlink(missing_ok=True)
            self._file = self._connection = None
            return self.run(work)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        if self._connection is None:
            if self._file:
                self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._connection = sqlite3.connect(self._file or ":memory:", timeout=30)
            self._connection.executescript(_TABLES)
        with self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def facts(self, kind: str, files: dict[str, str], read: Callable[[str], Any]) -> dict[str, Any]:
        """`read(path)` for each file, as JSON values, worked out once per version."""

        def work(database: sqlite3.Connection) -> dict[str, Any]:
            known = dict(database.execute("SELECT version, value FROM facts WHERE kind=?", [kind]))
            for path, version in files.items():
                if version not in known:
                    known[version] = json.dumps(read(path))
                    row = [kind, version, known[version]]
                    database.execute("INSERT INTO facts VALUES (?, ?, ?)", row)
            return {path: json.loads(known[version]) for path, version in files.items()}

        return self.run(work)


class Catalog:
    def __init__(self, snapshot: Snapshot, layout: Layout, cache: Cache | None = None) -> None:
        self.snapshot, self.layout, self._cache = snapshot, layout, cache or Cache()
        self._titles: list[tuple[str, str]] | None = None

    def named(self, name: str) -> list[PageInfo]:
        """Pages with this title, then those with it as an alias."""
        return self._by_keys([f"title {subject_key(name)}", f"alias {subject_key(name)}"])

    def about(self, source: str) -> list[PageInfo]:
        return self._by_keys([f"resource {source}"])

    def linking_to(self, path: str) -> list[PageInfo]:
        return self._by_keys([f"link {path}"])

    def has_file_like(self, path: str) -> bool:
        """Names that differ only in letter case are one file on macOS and Windows."""
        return self.snapshot.exists(path) or bool(self._by_keys([f"path {path.casefold()}"]))

    def mentioned_in(self, text: str) -> list[PageInfo]:
        """Pages whose title or alias occurs in the text, the most mentioned first."""
        words = singular_words(text)
        phrases = Counter(
            run_together(words[start : start + length])
            for length in range(_LONGEST_NAME, 0, -1)
            for start in range(len(words) - length + 1)
        )
        ranked = [phrase for phrase, _ in phrases.most_common()]
        return self._by_keys(f"{kind} {phrase}" for phrase in ranked for kind in ("title", "alias"))

    def titles(self) -> list[tuple[str, str]]:
        """Every page's title and type."""
        if self._titles is None:
            self._titles = self._cache.run(self._read_titles)
        return self._titles

    def _read_titles(self, database: sqlite3.Connection) -> list[tuple[str, str]]:
        self._synchronise(database)
        sql = (
            "SELECT json_extract(info, '$[1]'), json_extract(info, '$[2]') FROM pages ORDER BY path"
        )
        return list(database.execute(sql))

    def search(self, text: str, limit: int) -> list[PageInfo]:
        """Pages that share the text's most telling words, best first."""
        words = Counter(re.findall(r"[^\W_]+", _spaced(text).casefold()))
        telling = [w for w, _ in words.most_common() if len(w) > 4 or not w.isascii()] or words
        query = " OR ".join(f'"{word}"' for word in list(telling)[:_QUERY_WORDS])
        sql = """SELECT info FROM words JOIN pages ON pages.id = words.rowid
                 WHERE words MATCH ? ORDER BY bm25(words, 5, 1), path LIMIT ?"""
        return self._pages(sql, [query, limit]) if query else []

    def _by_keys(self, keys: Iterable[str]) -> list[PageInfo]:
        sql = """SELECT info FROM json_each(?) AS wanted CROSS JOIN keys ON keys.key = wanted.value
                 CROSS JOIN pages ON pages.id = keys.page
                 GROUP BY pages.path ORDER BY min(wanted.key), pages.path"""
        return self._pages(sql, [json.dumps(list(keys))])

    def _pages(self, sql: str, parameters: list[Any]) -> list[PageInfo]:
        def work(database: sqlite3.Connection) -> list[PageInfo]:
            self._synchronise(database)
            rows = [json.loads(info) for (info,) in database.execute(sql, parameters)]
            return [PageInfo(row[0], row[1], row[2], row[3], tuple(row[4])) for row in rows]

        return self._cache.run(work)

    def _synchronise(self, database: sqlite3.Connection) -> None:
        version = self.snapshot.version(self.layout.wiki)
        state = f"{self.layout} {version}"
        if version and database.execute("SELECT * FROM state").fetchone() == (state,):
            return
        files = self.snapshot.files(self.layout.wiki)
        for page_id, path, known in list(database.execute("SELECT id, path, version FROM pages")):
            if files.get(path) == known:
                del files[path]
            else:
                database.execute("DELETE FROM pages WHERE id = ?", [page_id])
                database.execute("DELETE FROM keys WHERE page = ?", [page_id])
                database.execute("DELETE FROM words WHERE rowid = ?", [page_id])
        for path in filter(self.layout.is_page, files):
            if page := Page.read(self.snapshot, path, self.layout):
                self._insert(database, page, files[path])
        database.execute("DELETE FROM state")
        database.execute("INSERT INTO state VALUES (?)", [state])

    def _insert(self, database: sqlite3.Connection, page: Page, version: str) -> None:
        info = PageInfo.of(page)
        row = [page.path, version, json.dumps(astuple(info))]
        page_id = database.execute("INSERT INTO pages VALUES (NULL, ?, ?, ?)", row).lastrowid
        body = "\n".join(page.lines[page.body_start :]).encode("utf-8", "replace").decode()
        targets = {target.partition("#")[0] for target in _LINK_TARGET.findall(body)}
        keys = {
            f"path {page.path.casefold()}",
            f"title {subject_key(info.title)}",
            *(f"alias {subject_key(alias)}" for alias in info.aliases),
            *(f"link {self.layout.resolve(page.path, target)}" for target in targets),
        }
        if not page.field("title"):
            keys.add(f"alias {subject_key(posixpath.basename(page.path).removesuffix('.md'))}")
        if resource := page.field("resource"):
            keys.add(f"resource {self.layout.resolve(page.path, resource)}")
        database.executemany("INSERT INTO keys VALUES (?, ?)", [(key, page_id) for key in keys])
        names = " ".join([info.title, *info.aliases])
        words = [page_id, _spaced(names), _spaced(_LINK_TARGET.sub(" ", body))]
        database.execute("INSERT INTO words (rowid, names, body) VALUES (?, ?, ?)", words)


def _spaced(text: str) -> str:
    """Chinese and Japanese have no spaces to split on, so pairs of characters serve as words."""
    if text.isascii():
        return text
    return _UNSPACED.sub(
        lambda run: f" {' '.join(run[0][i : i + 2] for i in range(len(run[0]) - 1))} ", text
    )
