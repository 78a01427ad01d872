"""How much of a claim's wording the cited lines hold, and whether another line holds it instead."""

from collections.abc import Iterator, Set
from itertools import groupby

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.figure_rules import states
from wikigate.checks.claims.name_rules import find_names
from wikigate.checks.claims.reading import Reading
from wikigate.checks.claims.source import Source
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import content_words

# Shares of a claim's content words.
_UNRELATED = 0.2
_INVENTED = 0.35
_ENOUGH = 0.5
_WHOLE = 0.9

_PHRASE = 3
_PREFIX = 5


def wording(reading: Reading) -> frozenset[str]:
    """Content words, less those that spell a figure."""
    pieces, done = [], 0
    for figure in reading.figures:
        pieces.append(reading.text[done : figure.start])
        done = figure.end
    return content_words(" ".join([*pieces, reading.text[done:]]))


def found_in(words: frozenset[str], passage: str) -> set[str]:
    """The words that a passage has, or has a synonym or a derived form of."""
    theirs = content_words(passage)
    prefixes = {word[:_PREFIX] for word in theirs if len(word) >= _PREFIX and word.isalpha()}
    return {
        word
        for word in words
        if word[:_PREFIX] in prefixes or not lexicon.synonyms(word).isdisjoint(theirs)
    }


def check_wording(claim: Reading, cited: Reading, source: Source) -> Iterator[ClaimCheck]:
    words = wording(claim)
    found = found_in(words, cited.text)
    figures = [term.figures[0] for term in claim.terms if term.figures and not term.figures[0].weak]
    # A wrong amount of the right unit is on the subject; the rules for figures say what is wrong.
    agreeing = sum(
        any(
            states(mine, other) or (mine.unit and mine.unit == other.unit)
            for other in cited.figures
        )
        for mine in figures
    )
    total = len(words) + len(figures)
    if not total:
        if claim.text.strip().lower() not in cited.text.lower() or not claim.small_words:
            yield reject("The claim states nothing that the cited lines hold")
        return
    share = (len(found) + agreeing) / total
    if share == 1:
        return
    if repeats_instruction(words - found, words, source):
        yield reject("The claim repeats an instruction to a model")
    yield from _check_other_lines(words, found, source)

    # A name that the source has elsewhere counts in full, any other such word by half.
    names = {claim.terms[at].key for name in find_names(claim, source) for at in name}
    elsewhere = {word for word in words - found if word in source.vocabulary.lines_with}
    credit = (len(elsewhere & names) + len(elsewhere - names) / 2) / total
    said = words - names
    says_nothing_cited = bool(said) and said.isdisjoint(found) and not agreeing
    if (
        share < _UNRELATED
        or share + len(elsewhere) / total < _INVENTED
        or (says_nothing_cited and said - elsewhere)
    ):
        yield reject("The cited lines are about something else")
    elif (
        share + credit < _ENOUGH
        or says_nothing_cited
        or _adds_phrase(claim, words - found - elsewhere)
    ):
        missing = dict.fromkeys(term.text for term in claim.terms if term.key in words - found)
        listed = f": {', '.join(list(missing)[:6])}" if missing else ""
        yield doubt(f"Part of the claim is not in the cited lines{listed}")


def repeats_instruction(unsourced: Set[str], words: Set[str], source: Source) -> bool:
    """An order to a model has the text's words, and some of them occur nowhere else."""
    ordered = source.ordered_words
    return len(words & ordered) > max(0.7 * len(words), 1) and any(
        word in ordered and word not in source.vocabulary.lines_with for word in unsourced
    )


def _adds_phrase(claim: Reading, foreign: Set[str]) -> bool:
    """Several words in a row that the source has nowhere."""
    runs = groupby(claim.terms, key=lambda term: term.key in foreign)
    return any(is_foreign and len(list(run)) >= _PHRASE for is_foreign, run in runs)


def _check_other_lines(
    words: frozenset[str], found: set[str], source: Source
) -> Iterator[ClaimCheck]:
    if len(words - found) < max(2, len(words) / 4):
        return
    for number in source.search(words, 3):
        theirs = words & content_words(source.text(number))
        if len(theirs) >= _WHOLE * len(words):
            yield reject(f"Line {number} has the claim's words; the cited lines do not")
            return
