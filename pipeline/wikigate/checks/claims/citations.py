"""Finding the lines that a miscited claim should have cited."""

from collections.abc import Sequence
from itertools import combinations

from wikigate.checks.claims.rules.wording import found_in
from wikigate.checks.claims.source import source_of
from wikigate.checks.claims.support import LONGEST_CLAIM, check_claim
from wikigate.checks.claims.words import content_words

# The share of a claim's words that lines must hold before they replace what the model cited.
_PLAIN = 0.7


def better_citation(text: str, lines: Sequence[str], cited: Sequence[int]) -> list[int] | None:
    """One line, or else two, that plainly support a claim which is not supported as cited."""
    words = content_words(text[:LONGEST_CLAIM])
    if not words or check_claim(text, lines, cited).status == "supported":
        return None
    source = source_of(lines)
    nearby = [number + step for number in cited[:4] for step in (0, -1, 1)]
    held = {
        number: found_in(words, source.text(number))
        for number in [*nearby, *source.search(words, 6)]
    }
    best = sorted(held, key=lambda number: -len(held[number]))[:6]
    pairs = sorted(combinations(best, 2), key=lambda pair: -len(held[pair[0]] | held[pair[1]]))
    for numbers in [*((number,) for number in best), *pairs[:4]]:
        parts = [held[number] for number in numbers]
        if len(set().union(*parts)) < _PLAIN * len(words):
            continue
        # A second line must bring a statement of its own, not just the figure that was wrong.
        if len(parts) == 2 and min(len(parts[0] - parts[1]), len(parts[1] - parts[0])) < 2:
            continue
        if check_claim(text, lines, numbers).status == "supported":
            return sorted(numbers)
    return None
