"""Whether a new claim repeats or contradicts one that the wiki holds."""

from typing import Literal

from wikigate.checks.claims.words import WORD, content_words, fold

Relation = Literal["repeats", "contradicts", "unrelated"]


def compare_claims(new: str, old: str) -> Relation:
    if WORD.findall(fold(new)) == WORD.findall(fold(old)):
        return "repeats"
    differing = content_words(new) ^ content_words(old)
    return (
        "contradicts" if len(differing) == 2 and all(map(str.isdigit, differing)) else "unrelated"
    )
