"""The SQLite file behind the catalog. It can be deleted at any time."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from platformdirs import user_cache_path

from wikigate.version import __version__
from wikigate.wiki.layout import short_hash
from wikigate.wiki.terms import TOKENIZER

_TABLES = f"""
PRAGMA synchronous = OFF;
PRAGMA cache_size = -20000;
CREATE TABLE IF NOT EXISTS state (part PRIMARY KEY, version TEXT);
CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, path UNIQUE, version, info);
CREATE TABLE IF NOT EXISTS keys (key, page, PRIMARY KEY (key, page)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS keys_by_page ON keys (page);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(names, body, about, {TOKENIZER});
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, path, version, first, last);
CREATE INDEX IF NOT EXISTS passages_by_path ON passages (path);
CREATE VIRTUAL TABLE IF NOT EXISTS passage_words USING fts5(names, body, about, {TOKENIZER});
CREATE TABLE IF NOT EXISTS vectors (model, path, version, digests, data, PRIMARY KEY (model, path));
CREATE TABLE IF NOT EXISTS facts (kind, version, value, PRIMARY KEY (kind, version));
"""

# What another release wrote is thrown away.
_EDITION = int(short_hash(__version__, _TABLES, length=7), 16) + 1

Fact = TypeVar("Fact")


class Cache:
    """One repository's cache. With no name, or no usable cache folder, it lives in memory."""

    def __init__(self, name: str | None = None) -> None:
        self._file = None
        if name:
            self._file = user_cache_path("wikigate") / f"{short_hash(name, length=16)}.sqlite"
        self._connection: sqlite3.Connection | None = None

    def run(self, work: Callable[[sqlite3.Connection], Fact]) -> Fact:
        try:
            with self._transaction() as database:
                return work(database)
        except (sqlite3.Error, OSError, json.JSONDecodeError):
            # Damaged, locked or unwritable: this run goes without, and the next starts afresh.
            if self._file is None:
                raise
            with suppress(OSError):
                self._file.unlink()
            self._file = self._connection = None
            return self.run(work)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self._connection = self._connection or self._connected()
        with self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def _connected(self) -> sqlite3.Connection:
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        connection = sqlite3.connect(self._file or ":memory:", timeout=30)
        [(edition,)] = connection.execute("PRAGMA user_version")
        if self._file and edition not in (0, _EDITION):
            connection.close()
            self._file.unlink()
            return self._connected()
        connection.executescript(_TABLES + f"PRAGMA user_version = {_EDITION}" * (not edition))
        return connection

    def recall(self, kind: str) -> Any:
        """The one JSON value last remembered of this kind, or None."""
        sql = "SELECT value FROM facts WHERE kind = ? AND version = ''"
        found = self.run(lambda db: [json.loads(value) for (value,) in db.execute(sql, [kind])])
        return found[0] if found else None

    def remember(self, kind: str, value: Any) -> None:
        sql = "REPLACE INTO facts VALUES (?, '', ?)"
        self.run(lambda database: database.execute(sql, [kind, json.dumps(value)]))

    def facts(self, kind: str, files: dict[str, str], read: Callable[[str], Any]) -> dict[str, Any]:
        """`read(path)` for each file, as JSON values, worked out once per version."""

        def work(database: sqlite3.Connection) -> dict[str, Any]:
            known = dict(database.execute("SELECT version, value FROM facts WHERE kind=?", [kind]))
            for path, version in files.items():
                if version not in known:
                    known[version] = json.dumps(read(path))
                    row = [kind, version, known[version]]
                    database.execute("INSERT INTO facts VALUES (?, ?, ?)", row)
            if len(known) > 2 * len(files):
                outdated = ((kind, version) for version in known.keys() - files.values())
                database.executemany("DELETE FROM facts WHERE kind = ? AND version = ?", outdated)
            return {path: json.loads(known[version]) for path, version in files.items()}

        return self.run(work)
