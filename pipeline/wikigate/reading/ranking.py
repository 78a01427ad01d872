"""BM25 over one or several catalogs, with one measure of rarity so that their scores compare."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from wikigate.wiki.catalog import Catalog, Part
from wikigate.wiki.page_info import DEPRECATED
from wikigate.wiki.terms import phrases_of, telling_words

_WORDS_TABLE = {"pages": "words", "passages": "passage_words"}
# Names, body, and description with tags.
_COLUMN_WEIGHTS = "5, 1, 1"
_PHRASE_WEIGHT = 0.25
_MOST_WORDS = 100
_MOST_PHRASES = 40


@dataclass(frozen=True)
class Ranked:
    """`lines` is a passage's first and last line, and is empty for a page."""

    score: float
    path: str
    lines: tuple[int, ...]


class Ranking:
    """One query, weighed against everything that is searched."""

    def __init__(self, catalogs: Sequence[Catalog], query: str, part: Part = "pages") -> None:
        self._part, self._table = part, _WORDS_TABLE[part]
        self.words = telling_words(query)
        asked = {word: float(times) for word, times in self.words.items()}
        asked |= dict.fromkeys(phrases_of(query)[:_MOST_PHRASES], _PHRASE_WEIGHT)
        self._counts = {catalog: self._count(catalog, list(asked)) for catalog in catalogs}
        self.size = sum(size for size, _ in self._counts.values())
        self.holding = sum((counts for _, counts in self._counts.values()), Counter[str]())
        weights = Counter({t: w * self.rarity(t) for t, w in asked.items() if self.holding[t]})
        self.weights = dict(weights.most_common(_MOST_WORDS + _MOST_PHRASES))

    def rarity(self, term: str) -> float:
        return log(1 + (self.size - self.holding[term] + 0.5) / (self.holding[term] + 0.5))

    def _count(self, catalog: Catalog, terms: list[str]) -> tuple[int, Counter[str]]:
        sql = f"""SELECT value, (SELECT count(*) FROM {self._table}('"' || value || '"'))
                  FROM json_each(?) UNION ALL SELECT '', count(*) FROM {self._part}"""
        counts = Counter(dict(catalog.rows(sql, [json.dumps(terms)], self._part)))
        return counts.pop(""), counts

    def best(
        self, catalog: Catalog, limit: int, keys: Sequence[Sequence[str]] = ()
    ) -> list[Ranked]:
        """A page must have one key of each group in `keys`."""
        size, counts = self._counts[catalog]
        # FTS5 gives no weight to a word that half the pages hold, so its own rarity is divided out.
        factors = {
            f'"{term}"': weight / _fts5_rarity(size, counts[term])
            for term, weight in self.weights.items()
            if counts[term]
        }
        is_pages = self._part == "pages"
        condition, values = allowed(keys) if is_pages else ("1", [])
        sql = f"""
            WITH found AS MATERIALIZED (
                SELECT {self._table}.rowid AS id,
                       -bm25({self._table}, {_COLUMN_WEIGHTS}) * term.value AS score
                FROM json_each(?) AS term CROSS JOIN {self._table}(term.key))
            SELECT score, path {"" if is_pages else ", first, last"}
            FROM (SELECT id, sum(score) AS score FROM found GROUP BY id)
            CROSS JOIN {self._part} USING (id)
            WHERE {condition} ORDER BY score DESC, path LIMIT ?"""
        rows = catalog.rows(sql, [json.dumps(factors), *values, limit], self._part)
        return [Ranked(score, path, tuple(lines)) for score, path, *lines in rows]


def allowed(keys: Sequence[Sequence[str]]) -> tuple[str, list[str]]:
    """The SQL condition on a page's `id`, and its parameters."""
    having = "IN (SELECT page FROM keys WHERE key IN (SELECT value FROM json_each(?)))"
    condition = " AND ".join([f"id NOT {having}", *(f"id {having}" for _ in keys)])
    return condition, [json.dumps(list(group)) for group in ([DEPRECATED], *keys)]


def _fts5_rarity(size: int, holding: int) -> float:
    rarity = log((size - holding + 0.5) / (holding + 0.5))
    return rarity if rarity > 0 else 1e-6
