"""Which terms a few texts hold, judged as the index would judge it."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing

from wikigate.wiki.terms import TOKENIZER, spaced


def terms_in(texts: Sequence[str], terms: Iterable[str]) -> list[set[str]]:
    return terms_in_spaced([spaced(text) for text in texts], terms)


def terms_in_spaced(texts: Sequence[str], terms: Iterable[str]) -> list[set[str]]:
    """For texts as the index holds them."""
    held: list[set[str]] = [set() for _ in texts]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, content = '', {TOKENIZER})")
        database.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
        for term in terms:
            for (row,) in database.execute("SELECT rowid FROM texts(?)", [f'"{term}"']):
                held[row].add(term)
    return held
