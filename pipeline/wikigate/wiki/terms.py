"""Text as the index sees it, and any typed query as terms that the index accepts."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

TOKENIZER = """tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'" """
# Thai, Lao, Burmese, Khmer, kana, Chinese characters and Hangul.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\U00020000-\U0003134f]+"
)
_UNSPACED_LEAD_BYTES = (0xE0, 0xE1, *range(0xE3, 0xEE), 0xF0)
_SIGNS = r"(?:\+\+(?<=[A-Za-z]\+\+)|#(?<=\b[A-Za-z]#))(?![\w#+])"
_SMALL_WORDS = """
a about after all also am an and any are as at be because been before being between both but by can
could did do does doing during each for from had has have having he her here hers him his how i if
in into is it its many me much my no nor not of on or our s shall she should so some such t tell
than that the their them then there these they this those to us was we were what when where whether
which while who whom whose why will with would you your
"""
SMALL_WORDS = frozenset(_SMALL_WORDS.split())
_ASKING = "什么时候|为什么|什么|哪[一个些里儿种]*|多少|怎[么样]+|如何|是否|[谁吗呢]|ですか|ますか"


def _pairs_and_singles(found: re.Match[str]) -> str:
    run = found[0]
    return f" {' '.join([*map(''.join, pairwise(run)), *run])} "


def spaced(text: str) -> str:
    """Scripts without spaces are cut into characters and their pairs. C++ and C# stay words."""
    if "++" in text or "#" in text:
        text = re.sub(_SIGNS, lambda sign: "sharp" if sign[0] == "#" else "plusplus", text)
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text)
    data = text.encode(errors="ignore")
    # Compiling the pattern takes as long as a search, and accents and dashes do not need it.
    if any(lead in data for lead in _UNSPACED_LEAD_BYTES):
        return re.sub(_UNSPACED, _pairs_and_singles, text)
    return text


def words_of(text: str) -> list[str]:
    kept = (c if unicodedata.category(c)[0] in "LNM" else " " for c in spaced(text).lower())
    return "".join(kept).split()


def _is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(_UNSPACED, word))


def telling_words(query: str) -> Counter[str]:
    """The query without the words that only frame it, unless it has no others."""
    words = words_of(query if query.isascii() else re.sub(_ASKING, " ", query))
    # "US" and "IT" are names, unless the whole query is in capitals.
    names = () if query.isupper() else [name.lower() for name in re.findall(r"[A-Z]{2,}", query)]
    framing = SMALL_WORDS.difference(names)
    return Counter([word for word in words if word not in framing] or words_of(query))


def phrases_of(query: str) -> list[str]:
    """Each two neighbouring telling words, with the small words between them."""
    words = words_of(query)
    telling = [at for at, word in enumerate(words) if word not in SMALL_WORDS]
    spans = (words[first : last + 1] for first, last in pairwise(telling) if last - first < 4)
    return list(dict.fromkeys(" ".join(s) for s in spans if not any(map(_is_unspaced, s))))
