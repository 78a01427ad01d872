"""Finds the pages closest to a text, at a cost that does not grow with the wiki."""

import re
from collections import Counter
from functools import cache

from wikigate.wiki.catalog import Catalog, PageInfo
from wikigate.wiki.terms import spaced

# A word that is on more pages than this says little about any two of them.
_COMMON = 200
_PAGES_WEIGHED = 600
_HOLDING = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"


class Neighbours:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._pages_with = cache(self._count)

    def of(self, text: str, limit: int) -> list[PageInfo]:
        """By the words that it uses most and other pages least."""
        uses = Counter(re.findall(r"[^\W_]+", spaced(text).casefold()))
        spread = {word: count for word in uses if 1 < (count := self._pages_with(word)) <= _COMMON}
        telling, weighed = [], 0
        for word in sorted(spread, key=lambda word: spread[word] / uses[word]):
            weighed += spread[word]
            if weighed > _PAGES_WEIGHED:
                break
            telling.append(word)
        return self._catalog.search(" ".join(telling), limit)

    def _count(self, word: str) -> int:
        [(count,)] = self._catalog.rows(_HOLDING, [f'"{word}"', _COMMON + 1])
        return int(count)
