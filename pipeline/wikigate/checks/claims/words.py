"""Words as the rules compare them: folded, stemmed, and in pairs where a script has no spaces."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, groupby

from Stemmer import Stemmer


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first. Grouping by first letter makes it quick."""
    ordered = sorted(words, key=lambda word: (word[0], -len(word), word))
    branches = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(word[1:]) for word in group)})"
        for first, group in groupby(ordered, key=lambda word: word[0])
    )
    return f"(?:{'|'.join(branches)})"


STOP_WORDS = word_set("""
    a about above across after again against all along already also although am among an and
    another any are around as at be because been before being below between both but by can cannot
    could did do does doing done down during each either else even ever every few for from further
    had has have having he her here hers herself him himself his how however i if in into is it its
    itself just many may me might more most much must my neither no nor not now of off on once only
    onto or other others our ours out over own per s same shall she should since so some still such
    than that the their theirs them themselves then there therefore these they this those though
    through thus to too under until up upon us very via was we were what when where whereas whether
    which while who whom whose why will with within without would yet you your yours
""")

UNSPACED = "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\u0e00-\u0e7f"
# `\w` leaves out combining marks, which are part of a word in Indic scripts.
_LETTERS = rf"(?:[^\W_{UNSPACED}]++|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])"
WORD = re.compile(rf"[{UNSPACED}]+|{_LETTERS}++(?:\+\+|#(?!\w))?")
_UNSPACED_CHARACTER = f"[{UNSPACED}]"
_ACCENTS = re.compile("[\u0300-\u036f]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_PLAIN_PUNCTUATION = dict(zip("‘’“”‐−⁄", "''\"\"--/", strict=True))
_IRREGULAR_NEGATION = re.compile(r"\b(can)(?:not|'t)\b|\b(w)on't\b|\b(sha)n't\b", re.IGNORECASE)
_CLITIC = re.compile(r"(?<=\w)'(?:s|re|ve|ll|d|m)\b")
_DOTTED_ACRONYM = re.compile(r"\b(?:[A-Z]\.){1,5}[A-Z]\b\.?")
_DOT_THEN_CAPITAL = re.compile(r"\.[A-Z]")
_IRREGULAR_FORMS = {
    form: forms.split("/")[0]
    for forms in word_set("""
        become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought
        child/children choose/chose/chosen come/came die/death/dead draw/drew/drawn
        drive/drove/driven fall/fell/fallen fight/fought fly/flew/flown get/got
        give/gave/given go/went/gone grow/grew/grown hold/held keep/kept know/knew/known lead/led
        leave/left lose/lost/loss make/made man/men meet/met pay/paid rise/rose/risen run/ran
        say/said see/saw/seen sell/sold send/sent show/shown sing/sang/sung speak/spoke/spoken
        spend/spent stand/stood take/took/taken teach/taught tell/told think/thought win/won
        woman/women write/wrote/written
        born/birth shrink/shrank/shrunk
    """)
    for form in forms.split("/")
}


def tidy(text: str) -> str:
    """One spelling for quotes, full-width forms, contractions and dotted acronyms; case is kept."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
        for typeset, plain in _PLAIN_PUNCTUATION.items():  # Far quicker than `translate`.
            text = text.replace(typeset, plain)
    if "'" in text or "annot" in text:
        text = _IRREGULAR_NEGATION.sub(_spell_negation, text).replace("n't", " not")
        text = _CLITIC.sub("", text)
    if _DOT_THEN_CAPITAL.search(text):
        text = _DOTTED_ACRONYM.sub(lambda match: match[0].replace(".", ""), text)
    return text


def _spell_negation(match: re.Match[str]) -> str:
    return f"{match[1] or (match[2] + 'ill' if match[2] else match[3] + 'll')} not"


def fold(text: str) -> str:
    """Without case and accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize(
        "NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold()))
    )


def is_unspaced(word: str) -> bool:
    """Whether the word starts in a script that puts no spaces between words."""
    return not word.isascii() and re.match(_UNSPACED_CHARACTER, word) is not None


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    folded = fold(word)
    if not (folded.isascii() and folded.isalpha()) or len(folded) > 40:
        return folded
    # A stemmer keeps state while it works, so threads cannot share one.
    stemmed: str = Stemmer("english", 0).stemWord(_IRREGULAR_FORMS.get(folded, folded))
    return stemmed


def content_words(text: str) -> frozenset[str]:
    """Stems without stop words; pairs of characters for Chinese, Japanese and Thai."""
    return content_of(WORD.findall(tidy(text)))


def content_of(words: Iterable[str]) -> frozenset[str]:
    return frozenset(chain.from_iterable(map(_content_of, words)))


@lru_cache(maxsize=100_000)
def _content_of(word: str) -> tuple[str, ...]:
    if is_unspaced(word):
        return tuple(word[at : at + 2] for at in range(max(len(word) - 1, 1)))
    return () if word.lower() in STOP_WORDS else (stem(word),)
