"""A passage as a row of terms, each with the small words that lead up to it.

"It may not cover all goods" has the terms `cover`, led by "it may not", and `goods`, led by "all".
Two passages that say the same thing then line up term by term, and what a claim has done to a
negation, hedge or quantifier shows in the leads.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.addresses import without_addresses
from wikigate.checks.claims.figures.figure import Figure
from wikigate.checks.claims.figures.finding import find_figures
from wikigate.checks.claims.words import (
    STOP_WORDS,
    UNSPACED,
    WORD,
    any_of,
    is_unspaced,
    stem,
    tidy,
    word_set,
)

_LEADING_WORDS = (
    STOP_WORDS
    | lexicon.NEGATIONS
    | lexicon.HEDGES
    | lexicon.QUANTIFIERS.keys()
    | word_set("less fewer least unless exactly precisely certainly definitely 将")
)
_UNSPACED_PIECE = f"{any_of(word for word in _LEADING_WORDS if not word.isascii())}|[{UNSPACED}]"
_CLAUSE_BREAK = re.compile(r"[,;:()\[\]|—–、]| - ")
_SENTENCE_BREAK = re.compile(r"[.!?][\"')]* |[\n。]|[:|] | [\"']")
_VERSION = re.compile(r"(?<![\w.])(?:v?\d{1,6}(?:\.\d{1,6}){2,4}|v\d{1,6}\.\d{1,6})(?!\d)")
_DENYING = word_set("not never no")
# Words that only stress or date a denial, each with the word before it.
_STRESS = re.compile(
    r"(?:\w+ (?:once|really|actually|truly|currently|presently|quite)|(?:no|any) longer(?! than)"
    r"|in fact|at present|(?:no|any) (?:way|means|point|time|stage|circumstances))\b"
    r"(?! (?:of|to|for|limit)\b)"
)
_ADVERB = re.compile(
    r"(?!(?:surprising|unexpected|coincidental|mere|simp|fami|assemb)ly|\w*ply)[a-z]{3,}ly "
    r"(?:and \w+ly )?(?!(?:to|in|on|at|by|for|with|from|or|but|than|as|the|an?)\b)\w"
)
_HEDGED_CLAUSE = re.compile(r" (?:to|that)\b")


class Term(NamedTuple):
    """A content word, a figure or a date. `pause` is true after a comma or a full stop."""

    text: str
    key: str
    lead: tuple[str, ...]
    pause: bool
    opens_sentence: bool
    figures: tuple[Figure, ...] = ()

    @property
    def sense(self) -> str:
        """The key, except that "first" is a figure and also the opposite of "last"."""
        return self.text.lower() if self.figures and self.figures[0].weak else self.key

    @property
    def is_capitalised(self) -> bool:
        return not self.figures and self.text != self.text.lower()


@dataclass(frozen=True)
class Reading:
    text: str
    terms: tuple[Term, ...]
    trailing: tuple[str, ...]

    @cached_property
    def figures(self) -> list[Figure]:
        return [figure for term in self.terms for figure in term.figures]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each key occurs. Every figure has the key `#`."""
        places: dict[str, list[int]] = {}
        for at, term in enumerate(self.terms):
            places.setdefault(term.key, []).append(at)
        return places

    @cached_property
    def senses(self) -> set[str]:
        return {term.sense for term in self.terms}

    @cached_property
    def small_words(self) -> list[str]:
        return [*(word for term in self.terms for word in term.lead), *self.trailing]

    def phrase(self, start: int, end: int) -> str:
        words = [term.text for term in self.terms[start:end]]
        return ("" if all(map(is_unspaced, words)) else " ").join(words)

    def counted(self, figure: Figure) -> str:
        """The key of the word straight after a figure."""
        at = next(at for at in self.places["#"] if figure in self.terms[at].figures) + 1
        return "" if self.pauses_before(at) or self.terms[at].lead else self.terms[at].key

    def pauses_before(self, at: int) -> bool:
        return at >= len(self.terms) or self.terms[at].pause

    def clause(self, at: int) -> range:
        """The terms between the punctuation on either side of term `at`."""
        start, end = at, at + 1
        while not self.pauses_before(start):
            start -= 1
        while not self.pauses_before(end):
            end += 1
        return range(start, end)


@lru_cache(maxsize=256)
def read(passage: str) -> Reading:
    text = without_addresses(tidy(passage))
    terms: list[Term] = []
    lead: list[str] = []
    pause, done = True, 0
    for start, end, figures in _pieces(text):
        word, gap = text[start:end], text[done:start]
        opens = not done or bool(_SENTENCE_BREAK.search(gap))
        if "\n" in gap or "。" in gap or (". " in gap and word[0].isupper()):
            pause, lead = True, []
        elif _CLAUSE_BREAK.search(gap):
            pause = True
        done = end
        is_denied = not _DENYING.isdisjoint(lead)
        if (not figures and _leads(word, text, end, opens)) or (
            is_denied and _STRESS.match(f"{lead[-1]} {text[start : end + 6].lower()}")
        ):
            lead.append(word.lower())
        else:
            # In "not formally own", the denial is of "own".
            is_passed_on = is_denied and "only" not in lead and _ADVERB.match(text, start)
            lead, passed_on = ([], lead) if is_passed_on else (lead, [])
            key = "#" if figures else stem(word.lstrip("v") if "." in word else word)
            terms.append(Term(word, key, tuple(lead), pause, opens, figures))
            pause, lead = False, passed_on
    return Reading(text, tuple(terms), tuple(lead))


def _leads(word: str, text: str, end: int, opens: bool) -> bool:
    lower = word.lower()
    if lower in lexicon.HEDGING_VERBS:
        return _HEDGED_CLAUSE.match(text, end) is not None
    if lower == "no" and re.match(r"\.? ?\d", text[end : end + 3]):
        return False
    is_name = word in ("US", "IT", "WHO") or (word in ("May", "Will") and not opens)
    return lower in _LEADING_WORDS and not is_name


def _pieces(text: str) -> Iterator[tuple[int, int, tuple[Figure, ...]]]:
    """The spans of figures, version numbers and words, in order."""
    spans: dict[tuple[int, int], tuple[Figure, ...]] = {
        match.span(): () for match in _VERSION.finditer(text)
    }
    for figure in find_figures(text):
        span = figure.start, figure.end
        spans[span] = (*spans.get(span, ()), figure)
    done = 0
    for (start, end), figures in [*sorted(spans.items()), ((len(text), len(text)), ())]:
        if start < done:
            continue
        for word in WORD.finditer(text, done, start):
            if is_unspaced(word[0]):
                parts = re.compile(_UNSPACED_PIECE).finditer(text, *word.span())
                yield from ((*part.span(), ()) for part in parts)
            else:
                yield word.start(), word.end(), ()
        if end > start:
            yield start, end, figures
        done = end
