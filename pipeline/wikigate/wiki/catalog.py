"""Finds pages by name, by what they cite and by their words, without reading the whole wiki.

The SQLite file is only a cache: each question first brings it in line with the snapshot asked
about, reading just the files whose version differs.
"""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from wikigate.wiki.cache import Cache as Cache
from wikigate.wiki.layout import Layout
from wikigate.wiki.page_info import DEPRECATED
from wikigate.wiki.page_info import PageInfo as PageInfo
from wikigate.wiki.snapshot import Snapshot
from wikigate.wiki.subjects import run_together, singular_words, subject_key
from wikigate.wiki.terms import spaced

_QUERY_WORDS = 40
_LONGEST_NAME = 6

Part = Literal["pages", "passages"]


class Catalog:
    def __init__(self, snapshot: Snapshot, layout: Layout, cache: Cache | None = None) -> None:
        self.snapshot, self.layout, self.cache = snapshot, layout, cache or Cache()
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
        keys = (f"{kind} {phrase}" for phrase in ranked for kind in ("title", "alias"))
        return [page for page in self._by_keys(keys) if page.status != "deprecated"]

    def titles(self) -> list[tuple[str, str]]:
        """The title and type of every page that is not retired."""
        if self._titles is None:
            fields = "json_extract(info, '$[1]'), json_extract(info, '$[2]')"
            live = "id NOT IN (SELECT page FROM keys WHERE key = ?)"
            self._titles = self.rows(
                f"SELECT {fields} FROM pages WHERE {live} ORDER BY path", [DEPRECATED]
            )
        return self._titles

    def search(self, text: str, limit: int) -> list[PageInfo]:
        """Pages that share the text's most telling words, best first."""
        words = Counter(re.findall(r"[^\W_]+", spaced(text).casefold()))
        telling = [w for w, _ in words.most_common() if len(w) > (4 if w.isascii() else 1)] or words
        query = " OR ".join(f'"{word}"' for word in list(telling)[:_QUERY_WORDS])
        sql = """SELECT info FROM words JOIN pages ON pages.id = words.rowid
                 WHERE words MATCH ? AND pages.id NOT IN (SELECT page FROM keys WHERE key = ?)
                 ORDER BY bm25(words, 5, 1), path LIMIT ?"""
        return self._pages(sql, [f"{{names body}}: ({query})", DEPRECATED, limit]) if query else []

    def pages(self) -> list[PageInfo]:
        """Every page, by path."""
        return self._pages("SELECT info FROM pages ORDER BY path", [])

    def at(self, paths: Iterable[str]) -> list[PageInfo]:
        """Those of the paths that are pages, in the order given."""
        sql = """SELECT info FROM json_each(?) AS wanted CROSS JOIN pages
                 ON pages.path = wanted.value ORDER BY wanted.key"""
        return self._pages(sql, [json.dumps(list(paths))])

    def rows(self, sql: str, parameters: Sequence[Any] = (), part: Part = "pages") -> list[Any]:
        """Runs a query, once that part of the index is in line with the snapshot."""

        def work(database: sqlite3.Connection) -> list[Any]:
            self._synchronise(database, part)
            return database.execute(sql, parameters).fetchall()

        return self.cache.run(work)

    def _by_keys(self, keys: Iterable[str]) -> list[PageInfo]:
        sql = """SELECT info FROM json_each(?) AS wanted CROSS JOIN keys ON keys.key = wanted.value
                 CROSS JOIN pages ON pages.id = keys.page
                 GROUP BY pages.path ORDER BY min(wanted.key), pages.path"""
        return self._pages(sql, [json.dumps(list(keys))])

    def _pages(self, sql: str, parameters: list[Any]) -> list[PageInfo]:
        def work(database: sqlite3.Connection) -> list[PageInfo]:
            self._synchronise(database, "pages")
            return [PageInfo.loads(info) for (info,) in database.execute(sql, parameters)]

        return self.cache.run(work)

    def _synchronise(self, database: sqlite3.Connection, part: Part) -> None:
        version = self.snapshot.version(self.layout.wiki)
        state = (part, f"{self.layout} {version}")
        if version and state in database.execute("SELECT * FROM state").fetchall():
            return
        from wikigate.wiki.indexing import update_pages, update_passages

        update = update_pages if part == "pages" else update_passages
        update(database, self.snapshot, self.layout)
        database.execute("REPLACE INTO state VALUES (?, ?)", state)
