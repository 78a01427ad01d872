"""The index that `assets/search.js` reads, in pieces, so that a query loads only what it needs."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from wikigate.reading.site.outline import Entry
from wikigate.wiki.layout import short_hash

# A page's words: a hash of the rest, each word once, how often each stands, and how many in all.
Words = tuple[str, str, bytes, int]
Postings = dict[str, list[int]]

_POSTINGS_PER_PIECE = 20_000
_PAGES_PER_PIECE = 200
_NAME_WEIGHT = 8
_LONGEST_WORD = 40
_MOST_TIMES = 255
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]+|[^\\W_{_UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


def _words(text: str) -> list[str]:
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


def words_of(names: str, text: str) -> Words:
    counts = Counter(_words(text) + _words(names) * _NAME_WEIGHT)
    times = bytes([count if count < _MOST_TIMES else _MOST_TIMES for count in counts.values()])
    return short_hash(names, text, length=16), " ".join(counts), times, counts.total()


def index_files(pages: Sequence[Entry], words: Sequence[Words]) -> Iterator[tuple[str, bytes]]:
    # By word: a page's number, the word's count there, the next page's number, and so on.
    postings: Postings = defaultdict(list)
    for number, (_, distinct, times, _) in enumerate(words):
        for word, count in zip(distinct.split(), times, strict=True):
            postings[word] += number, count
    firsts = []
    for number, piece in enumerate(_pieces(postings)):
        firsts.append(piece[0][0])
        yield data_script(f"words-{number}", piece)
    for number, start in enumerate(range(0, len(pages), _PAGES_PER_PIECE)):
        shown = [
            [e.address, e.title, e.type, e.description, *(m.text for m in e.marks if m.tone)]
            for e in pages[start : start + _PAGES_PER_PIECE]
        ]
        yield data_script(f"pages-{number}", shown)
    lengths = [length for *_, length in words]
    yield data_script(
        "search", {"firsts": firsts, "lengths": lengths, "perPiece": _PAGES_PER_PIECE}
    )


def _pieces(postings: Postings) -> list[list[tuple[str, list[int]]]]:
    """Words in JavaScript's order, so that those with one beginning lie together."""
    pieces: list[list[tuple[str, list[int]]]] = []
    size = _POSTINGS_PER_PIECE
    for word in sorted(postings, key=lambda word: word.encode("utf-16-be")):
        if len(word) > _LONGEST_WORD:
            continue
        if size >= _POSTINGS_PER_PIECE:
            pieces.append([])
            size = 0
        pieces[-1].append((word, postings[word]))
        size += len(postings[word]) // 2 + 1
    return pieces
