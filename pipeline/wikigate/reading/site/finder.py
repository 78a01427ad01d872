"""The index that `assets/search.js` reads, in pieces, so that a query loads only what it needs."""

import json
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

_POSTINGS_PER_PIECE = 20_000
_PAGES_PER_PIECE = 200
_NAME_WEIGHT = 8
_LONGEST_WORD = 40
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]+|[^\\W_{_UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


def words(text: str) -> list[str]:
    """As `words` in search.js. Chinese and Japanese go by pairs of characters."""
    if text.isascii():
        return _WORD.findall(text.lower())
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    found = []
    for word in _WORD.findall(text.lower()):
        is_unspaced = "\u3040" <= word[0] <= "\u9fff"
        found += [word[at : at + 2] for at in range(len(word))] if is_unspaced else [word]
    return found


def data_script(name: str, data: object) -> tuple[str, bytes]:
    """A script rather than JSON, since a browser fetches nothing for a site opened from disk."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return f"data/{name}.js", f'wikigate.receive("{name}",{text});\n'.encode("utf-8", "replace")


class Finder:
    def __init__(self) -> None:
        self._pages: list[list[str]] = []
        self._lengths: list[int] = []
        # By word: a page's number, the word's count there, the next page's number, and so on.
        self._postings: dict[str, list[int]] = defaultdict(list)

    def add(self, shown: list[str], names: str, text: str) -> None:
        counts, number = Counter(words(text) + words(names) * _NAME_WEIGHT), len(self._pages)
        for word, count in counts.items():
            self._postings[word] += number, count
        self._pages.append(shown)
        self._lengths.append(counts.total())

    def files(self) -> Iterator[tuple[str, bytes]]:
        pieces = self._pieces()
        for number, piece in enumerate(pieces):
            yield data_script(f"words-{number}", piece)
        for number in range(math.ceil(len(self._pages) / _PAGES_PER_PIECE)):
            start = number * _PAGES_PER_PIECE
            yield data_script(f"pages-{number}", self._pages[start : start + _PAGES_PER_PIECE])
        firsts = [piece[0][0] for piece in pieces]
        yield data_script(
            "search", {"firsts": firsts, "lengths": self._lengths, "perPiece": _PAGES_PER_PIECE}
        )

    def _pieces(self) -> list[list[tuple[str, list[int]]]]:
        """Words in JavaScript's order, so that those with one beginning lie together."""
        pieces: list[list[tuple[str, list[int]]]] = []
        size = _POSTINGS_PER_PIECE
        for word in sorted(self._postings, key=lambda word: word.encode("utf-16-be")):
            if len(word) > _LONGEST_WORD:
                continue
            if size >= _POSTINGS_PER_PIECE:
                pieces.append([])
                size = 0
            pieces[-1].append((word, self._postings[word]))
            size += len(self._postings[word]) // 2 + 1
        return pieces
