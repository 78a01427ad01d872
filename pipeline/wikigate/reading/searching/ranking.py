"""BM25 over one or several catalogs, with one measure of rarity so that their scores compare."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import fsum, log
from typing import Any, NamedTuple

from wikigate.reading.searching.matching import terms_in_spaced
from wikigate.wiki.catalog import Catalog, Part
from wikigate.wiki.page_info import DEPRECATED
from wikigate.wiki.subjects import subject_key
from wikigate.wiki.terms import phrases_of, telling_words

_WORDS_TABLE = {"pages": "words", "passages": "passage_words"}
_PAGES_WITH_KEYS = "(SELECT page FROM keys WHERE key IN (SELECT value FROM json_each(?)))"
# The weights of names, body, and description with tags.
_COLUMNS = "3, 1, 1"
_PHRASE_WEIGHT = 0.4
# Long queries are full of common words, which this power holds back.
_RARITY_POWER = 1.2
# As in BM25+: a term counts this much for being there at all, however long the page.
_PRESENCE = 0.3
# The most that BM25 gives a term for occurring often.
_SATURATION = 2.2
_COMMON_SHARE = 1 / 3
_FEW_PAGES = 300
_MOST_TERMS = 140
_MOST_PHRASES = 40
_LONG_QUERY = 4
_READ_CLOSELY = 30
_LONGEST_READ = 50_000


class Ranked(NamedTuple):
    """`score` is a share of the highest possible. `lines` are a passage's first and last."""

    score: float
    path: str
    lines: tuple[int, ...]


class Ranking:
    """One query, weighed against everything that is searched."""

    def __init__(self, catalogs: Sequence[Catalog], query: str, part: Part = "pages") -> None:
        self._part, self._table = part, _WORDS_TABLE[part]
        self.words = telling_words(query)
        # A page that has the query as its name comes before those that only mention it.
        self._names = [f"{kind} {subject_key(query)}" for kind in ("title", "alias")]
        asked = {word: float(times) for word, times in self.words.items()}
        asked |= dict.fromkeys(phrases_of(query)[:_MOST_PHRASES], _PHRASE_WEIGHT)
        self._counts = {catalog: self._count(catalog, list(asked)) for catalog in catalogs}
        self.size = sum(size for size, _ in self._counts.values())
        self.holding = sum((counts for _, counts in self._counts.values()), Counter[str]())
        weights = {
            term: times * self._rarity(term) ** _RARITY_POWER for term, times in asked.items()
        }
        self._ceiling = (_SATURATION + _PRESENCE + 1) * sum(weights.values())
        held = sorted((term for term in weights if self.holding[term]), key=lambda t: -weights[t])
        self.weights = {term: weights[term] for term in held[:_MOST_TERMS]}

    def _rarity(self, term: str) -> float:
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
        wanted, held = max(limit, _READ_CLOSELY), [term for term in self.weights if counts[term]]
        # Scoring a word that most pages hold takes long, and alone it lifts no page this high.
        common = {term for term in held if counts[term] > max(_COMMON_SHARE * size, _FEW_PAGES)}
        floor = (_SATURATION + _PRESENCE) * fsum(self.weights[term] for term in common)
        rows = self._scored(catalog, wanted, keys, common)
        if common and (len(rows) < wanted or rows[-1][1] * self._ceiling <= floor):
            rows = self._scored(catalog, wanted, keys, set())
        together = self._together(catalog, [row[0] for row in rows[:_READ_CLOSELY]])
        ranked = [
            Ranked((is_named + score + together[row]) / (1 + is_named), path, tuple(lines))
            for row, score, is_named, path, *lines in rows
        ]
        return sorted(ranked, key=lambda one: -one.score)[:limit]

    def _scored(
        self, catalog: Catalog, limit: int, keys: Sequence[Sequence[str]], common: set[str]
    ) -> list[Any]:
        """The best rows, of those that are named so or hold some term that is not `common`."""
        size, counts = self._counts[catalog]
        # FTS5 gives no weight to a word that half the pages hold, so its own rarity is divided out.
        factors = {
            f'"{term}"': (weight / self._ceiling, _fts5_rarity(size, counts[term]), term in common)
            for term, weight in self.weights.items()
            if counts[term]
        }
        is_pages, table = self._part == "pages", self._table
        condition, values = allowed(keys) if is_pages else ("1", [])
        matches = f"""SELECT {table}.rowid AS id,
                             weight * ({_PRESENCE} - bm25({table}, {_COLUMNS}) / rarity) AS score
                      FROM terms CROSS JOIN {table}(term)"""
        sql = f"""
            WITH terms (term, weight, rarity, is_common) AS MATERIALIZED (
                SELECT key, json_extract(value, '$[0]'), json_extract(value, '$[1]'),
                       json_extract(value, '$[2]')
                FROM json_each(?)),
            named AS MATERIALIZED {_PAGES_WITH_KEYS},
            telling AS MATERIALIZED ({matches} WHERE NOT is_common),
            rest AS MATERIALIZED ({matches} WHERE is_common
                AND +{table}.rowid IN (SELECT id FROM telling UNION ALL SELECT page FROM named))
            SELECT id, score, id IN named AS is_named, path {"" if is_pages else ", first, last"}
            FROM (SELECT id, sum(score) AS score
                  FROM (SELECT * FROM telling UNION ALL SELECT * FROM rest) GROUP BY id)
            CROSS JOIN {self._part} USING (id)
            WHERE {condition} ORDER BY is_named DESC, score DESC, path LIMIT ?"""
        names = json.dumps(self._names if is_pages else [])
        return catalog.rows(sql, [json.dumps(factors), names, *values, limit], self._part)

    def _together(self, catalog: Catalog, rows: list[int]) -> defaultdict[int, float]:
        """For a long query, the weight of its words that one sentence holds at most."""
        best: defaultdict[int, float] = defaultdict(float)
        if len(self.words) < _LONG_QUERY:
            return best
        sql = f"""SELECT rowid, names || '. ' || substr(body, 1, {_LONGEST_READ}) FROM {self._table}
                  WHERE rowid IN (SELECT value FROM json_each(?))"""
        sentences = [
            (row, sentence)
            for row, text in catalog.rows(sql, [json.dumps(rows)], self._part)
            for sentence in re.split(r"[.!?]\s|[\n。]", text)
        ]
        words = [word for word in self.weights if word in self.words]
        held = terms_in_spaced([sentence for _, sentence in sentences], words)
        for (row, _), terms in zip(sentences, held, strict=True):
            best[row] = max(best[row], fsum(self.weights[term] for term in terms) / self._ceiling)
        return best


def allowed(keys: Sequence[Sequence[str]]) -> tuple[str, list[str]]:
    """The SQL condition on a page's `id`, and its parameters."""
    condition = f"id NOT IN {_PAGES_WITH_KEYS}" + f" AND id IN {_PAGES_WITH_KEYS}" * len(keys)
    return condition, [json.dumps(list(group)) for group in ([DEPRECATED], *keys)]


def _fts5_rarity(size: int, holding: int) -> float:
    rarity = log((size - holding + 0.5) / (holding + 0.5))
    return rarity if rarity > 0 else 1e-6
