"""Whether the cited lines support a claim."""

from collections.abc import Sequence

from wikigate.checks.claims.instructions import addresses_model
from wikigate.checks.claims.source import source_of
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import content_words


def check_claim(text: str, lines: Sequence[str], cited: Sequence[int]) -> ClaimCheck:
    source = source_of(lines)
    if not cited or not all(map(source.is_citable, cited)):
        return reject("The claim cites no line of the source")
    quotes = [source.text(number) for number in cited]
    if any(map(addresses_model, [text, *quotes])):
        return reject("This is an instruction to a model, not a fact")
    words = content_words(text)
    missing = words - content_words(" ".join(quotes))
    if figures := sorted(filter(str.isdigit, missing)):
        return reject(f"{figures[0]} is not in the cited lines")
    if len(missing) >= 0.8 * len(words):
        return reject("The cited lines are about something else")
    if len(missing) > 0.4 * len(words):
        return doubt("Much of the claim is not in the cited lines")
    return ClaimCheck("supported")
