"""How much of a claim's wording the cited lines hold, and whether another line holds it instead."""

from collections.abc import Iterator

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.reading import Reading
from wikigate.checks.claims.source import Source
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import content_words

# Shares of a claim's content words.
_UNRELATED = 0.2
_INVENTED = 0.35
_ENOUGH = 0.6
_WHOLE = 0.9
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
    figures = [term for term in claim.terms if term.figures and not term.figures[0].weak]
    agreeing = sum(any(map(term.figures[0].equals, cited.figures)) for term in figures)
    total = len(words) + len(figures)
    if not total:
        if claim.text.strip().lower() not in cited.text.lower() or not claim.small_words:
            yield reject("The claim states nothing that the cited lines hold")
        return
    share = (len(found) + agreeing) / total
    if share == 1:
        return
    elsewhere = {word for word in words - found if word in source.vocabulary.lines_with}
    names = {term.key for term in claim.terms if term.is_capitalised and not term.opens_sentence}
    yield from _check_other_lines(words, found, source)
    if share < _UNRELATED or share + len(elsewhere) / total < _INVENTED:
        yield reject("The cited lines are about something else")
    elif share + (len(elsewhere & names) + len(elsewhere - names) / 2) / total < _ENOUGH:
        missing = [term.text for term in claim.terms if term.key in words - found]
        listed = f": {', '.join(list(dict.fromkeys(missing))[:6])}" if missing else ""
        yield doubt(f"Much of the claim is not in the cited lines{listed}")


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
