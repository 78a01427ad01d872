"""Finding the lines that a miscited claim should have cited."""

from collections import Counter
from collections.abc import Sequence

from wikigate.checks.claims.source import source_of
from wikigate.checks.claims.support import check_claim
from wikigate.checks.claims.words import content_words


def better_citation(text: str, lines: Sequence[str], cited: Sequence[int]) -> list[int] | None:
    index = source_of(lines).lines_with
    votes = Counter(n for word in sorted(content_words(text)) for n in index.get(word, [])[:200])
    for number, _ in votes.most_common(5):
        if [number] != list(cited) and check_claim(text, lines, [number]).status == "supported":
            return [number]
    return None
