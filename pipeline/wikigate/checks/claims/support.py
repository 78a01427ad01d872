"""Whether the cited lines support a claim."""

import re
from collections.abc import Iterator, Sequence

from wikigate.checks.claims.framing.dropping import check_frames, check_settings
from wikigate.checks.claims.instructions import addresses_model
from wikigate.checks.claims.language import language_of
from wikigate.checks.claims.reading import read
from wikigate.checks.claims.rules.edits import check_edits
from wikigate.checks.claims.rules.figures import check_figures, check_translated_figures
from wikigate.checks.claims.rules.names import check_addresses, check_names
from wikigate.checks.claims.rules.wording import check_wording, found_in, wording
from wikigate.checks.claims.source import Source, source_of
from wikigate.checks.claims.stance_rules import check_stance
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject, worst
from wikigate.sources.sentences import split_sentences

LONGEST_CLAIM = 4_000
# Terms of the claim times terms of its lines. A long sentence on a full page has a third as many.
MOST_COMPARISONS = 60_000
_LONGEST_QUOTE = 20_000
_LIST_MARKER = re.compile(r"^(?:> )?(?:(?:#{1,6}|-) )?")


def check_claim(text: str, lines: Sequence[str], cited: Sequence[int]) -> ClaimCheck:
    """Judge `text` against the 1-based `cited` lines, as given, by rules alone."""
    source, numbers = source_of(lines), tuple(sorted(set(cited)))
    # The gate asks again what the planner has asked.
    return source.remembered((text, numbers), lambda: _judged(text, source, numbers))


def _judged(text: str, source: Source, numbers: Sequence[int]) -> ClaimCheck:
    if faults := list(_check_citation(text, source, numbers)):
        return worst(faults)
    quotes = [_LIST_MARKER.sub("", source.text(number)) for number in numbers]
    if text.strip() in map(str.strip, quotes):
        return worst(check_settings(text, numbers, source))
    quote = "\n".join(quotes)
    if len(text) > LONGEST_CLAIM:
        return reject(f"The claim is longer than {LONGEST_CLAIM:,} characters")
    if len(quote) > _LONGEST_QUOTE:
        return reject(f"The cited lines are longer than {_LONGEST_QUOTE:,} characters")
    checks = [*check_addresses(text, source), *_check_meaning(text, quote, source)]
    checks += check_settings(text, numbers, source)
    # Alone too, or a true sentence would carry a short invented one.
    sentences = split_sentences(text)
    for sentence in (one for one in sentences if len(sentences) > 1 and one not in quote):
        checks += check_wording(read(sentence), read(quote), source)
    return worst(checks)


def _check_citation(text: str, source: Source, numbers: Sequence[int]) -> Iterator[ClaimCheck]:
    if not text.strip():
        yield reject("The claim is empty")
    if not numbers:
        yield reject("The claim cites no line")
    if addresses_model(text):
        yield reject("The claim is an instruction to a model, not a fact")
    for number in numbers:
        if not 1 <= number <= len(source.lines):
            yield reject(f"The source has no line {number}")
        elif not source.is_citable(number):
            yield reject(f"Line {number} marks a position and cannot be cited")
        elif source.is_instruction(number):
            yield reject(f"Line {number} is an instruction to a model, not a fact")


def _check_meaning(text: str, quote: str, source: Source) -> Iterator[ClaimCheck]:
    claim, cited = read(text), read(quote)
    if len(claim.terms) * len(cited.terms) > MOST_COMPARISONS:
        yield reject("The claim and its lines are too long to compare; split it or cite fewer")
        return
    words = wording(claim)
    shares_wording = len(found_in(words, cited.text)) > 0.7 * len(words)
    if not shares_wording and language_of(text) not in (language_of(quote), source.language):
        yield doubt("The claim is in another language than its lines, so only figures were checked")
        yield from check_translated_figures(claim, cited, source)
        return
    found = [
        *check_figures(claim, cited, source),
        *check_names(claim, cited, source),
        *check_stance(claim, cited),
        *check_frames(claim, cited),
        *check_wording(claim, cited, source),
    ]
    yield from found
    if worst(found).status != "unsupported":
        yield from check_edits(claim, cited, source)
