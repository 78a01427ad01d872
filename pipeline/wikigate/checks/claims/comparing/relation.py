"""Whether a new claim repeats or contradicts one that the wiki holds."""

from typing import Literal

from wikigate.checks.claims.addresses import addresses_in
from wikigate.checks.claims.comparing.contradictions import contradicts
from wikigate.checks.claims.comparing.repeats import repeats
from wikigate.checks.claims.reading import read
from wikigate.checks.claims.support import LONGEST_CLAIM, MOST_COMPARISONS
from wikigate.checks.claims.words import WORD, fold

Relation = Literal["repeats", "contradicts", "unrelated"]


def compare_claims(new: str, old: str) -> Relation:
    """For two claims about one subject. When in doubt, they are unrelated."""
    if WORD.findall(fold(new)) == WORD.findall(fold(old)) and _signs(new) == _signs(old):
        return "repeats"
    if max(len(new), len(old)) > LONGEST_CLAIM:
        return "unrelated"
    mine, theirs = read(new), read(old)
    if not 0 < len(mine.terms) * len(theirs.terms) <= MOST_COMPARISONS:
        return "unrelated"
    if set(addresses_in(new)) <= set(addresses_in(old)) and repeats(mine, theirs):
        return "repeats"
    return "contradicts" if contradicts(mine, theirs) else "unrelated"


def _signs(text: str) -> list[str]:
    """Punctuation that changes a figure."""
    return [figure.text for figure in read(text[:LONGEST_CLAIM]).figures]
