"""A vector for each passage of each page, kept in the catalog. Only new text is embedded."""

import json
import logging
import sqlite3
from collections.abc import Iterator
from functools import partial

import numpy as np

from wikigate.reading.opening.library import OpenWiki
from wikigate.reading.searching.semantic.embedders import Embedder, Vectors
from wikigate.reading.searching.snippets import page_lines
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.layout import short_hash

progress = logging.getLogger(__name__)
_PASSAGE_CHARACTERS = 900
_PAGES_AT_ONCE = 50
_TEXTS_AT_ONCE = 64
_OUTDATED = """FROM vectors WHERE model = ? AND NOT EXISTS
               (SELECT 1 FROM pages WHERE path = vectors.path AND version = vectors.version)"""


def similarities(wiki: OpenWiki, model: Embedder, query: Vectors) -> dict[str, float]:
    """By path, the cosine of the page's closest passage."""
    _update(wiki, model)
    rows = wiki.catalog.rows("SELECT path, data FROM vectors WHERE model = ?", [model.identity])
    if not rows:
        return {}
    matrix = np.frombuffer(b"".join(data for _, data in rows), np.float32).reshape(-1, query.size)
    starts = np.cumsum([0, *(len(data) // query.nbytes for _, data in rows[:-1])])
    closest = np.maximum.reduceat(matrix @ query, starts)
    return dict(zip((path for path, _ in rows), closest.tolist(), strict=True))


def _update(wiki: OpenWiki, model: Embedder) -> None:
    """Saved as it goes, so that an interrupted run resumes and no lock is held meanwhile."""
    catalog, name = wiki.catalog, model.identity
    known: dict[str, bytes] = {}
    for digests, data in catalog.rows(f"SELECT digests, data {_OUTDATED}", [name]):
        each = np.frombuffer(data, np.float32).reshape(len(json.loads(digests)), -1)
        known |= zip(json.loads(digests), map(np.ndarray.tobytes, each), strict=True)
    sql = """SELECT info, version FROM pages WHERE NOT EXISTS (SELECT 1 FROM vectors
             WHERE model = ? AND path = pages.path AND version = pages.version)"""
    due = [(PageInfo.loads(info), version) for info, version in catalog.rows(sql, [name])]
    for start in range(0, len(due), _PAGES_AT_ONCE):
        if len(due) > _PAGES_AT_ONCE:
            progress.info("Embedded %d of %d pages", start, len(due))
        pages = [
            (page.path, version, {short_hash(t, length=16): t for t in _passages(wiki, page)})
            for page, version in due[start : start + _PAGES_AT_ONCE]
        ]
        new = {key: text for *_, texts in pages for key, text in texts.items() if key not in known}
        vectors = known | dict(zip(new, _embedded(model, list(new.values())), strict=True))
        rows = [
            (name, path, version, json.dumps(list(texts)), b"".join(vectors[k] for k in texts))
            for path, version, texts in pages
        ]
        catalog.cache.run(partial(_save, rows=rows))
    catalog.rows(f"DELETE {_OUTDATED}", [name])


def _save(database: sqlite3.Connection, rows: list[tuple[str, str, str, str, bytes]]) -> None:
    database.executemany("REPLACE INTO vectors VALUES (?, ?, ?, ?, ?)", rows)


def _embedded(model: Embedder, texts: list[str]) -> Iterator[bytes]:
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        yield from map(np.ndarray.tobytes, model.embed(texts[start : start + _TEXTS_AT_ONCE]))


def _passages(wiki: OpenWiki, page: PageInfo) -> Iterator[str]:
    """Each begins with the title, which its sentences often take for granted."""
    lines = [text for _, text in sorted(page_lines(wiki.text(page.path) or ""))]
    passage, size = page.description[:_PASSAGE_CHARACTERS], _PASSAGE_CHARACTERS
    for piece in (line[at : at + size] for line in lines for at in range(0, len(line), size)):
        if len(passage) + len(piece) > size and len(passage) > size / 4:
            yield f"{page.title[:200]}: {passage}"
            passage = ""
        passage += f" {piece}" if piece != page.title else ""
    yield f"{page.title[:200]}: {passage}"
