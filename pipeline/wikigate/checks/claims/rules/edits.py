"""A claim that copies its lines but for one edit: a word replaced, or two exchanged."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.common_words import is_common_word
from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.rules.alignment import fit, same_lead, same_setting
from wikigate.checks.claims.rules.figures import disagree
from wikigate.checks.claims.rules.names import are_aliases, find_names, is_role
from wikigate.checks.claims.source import Source
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import is_unspaced, word_set

_LONGEST_EDIT = 4
_JOINING = word_set("and or nor with between as")


def check_edits(claim: Reading, cited: Reading, source: Source) -> Iterator[ClaimCheck]:
    if source.language != "German":  # It capitalises every noun.
        yield from _replaced_name(claim, cited, source)
    yield from _replaced_unit(claim, cited)
    yield from _replaced_word(claim, cited)
    yield from _exchanged(claim, cited)


def _instead(claim: Reading, here: range, cited: Reading, there: range) -> str:
    mine, theirs = claim.phrase(here.start, here.stop), cited.phrase(there.start, there.stop)
    return f"The claim has {mine} where the cited lines have {theirs}"


def _agree(one: Term, other: Term) -> bool:
    is_alike = one.key == other.key and len(one.figures) == len(other.figures)
    return is_alike and not (one.figures and disagree(one, other))


def _differing(mine: Sequence[Term], theirs: Sequence[Term]) -> tuple[range, range]:
    """What is left of each once their common beginning and end are taken off."""
    start, end, most = 0, 0, min(len(mine), len(theirs))
    while start < most and _agree(mine[start], theirs[start]):
        start += 1
    while start + end < most and _agree(mine[-1 - end], theirs[-1 - end]):
        end += 1
    return range(start, len(mine) - end), range(start, len(theirs) - end)


def _replaced_name(claim: Reading, cited: Reading, source: Source) -> Iterator[ClaimCheck]:
    """The whole line is copied, but one name or figure has become another."""
    here, there = _differing(claim.terms, cited.terms)
    if not here or not there or max(len(here), len(there)) > _LONGEST_EDIT:
        return
    if len(claim.terms) - len(here) < 3 or not same_lead(
        claim.terms[here.start], cited.terms[there.start]
    ):
        return
    for reading, span in ((claim, here), (cited, there)):
        named = {at for name in find_names(reading, source) for at in name}
        if not all(at in named or reading.terms[at].figures for at in span):
            return
    mine, theirs = claim.terms[here.start : here.stop], cited.terms[there.start : there.stop]
    if any(_agree(*pair) for pair in product(mine, theirs)) or all(
        term.figures and any(other.figures and not disagree(term, other) for other in theirs)
        for term in mine
    ):
        return
    # "President Obama" may become "Barack Obama", and "the Premises" their name.
    is_title = len(there) == 1 and not theirs[0].figures and is_common_word(theirs[0].text)
    one, other = claim.phrase(here.start, here.stop), cited.phrase(there.start, there.stop)
    if not (is_title or is_role(cited, there) or are_aliases(one, other, source)):
        yield reject(_instead(claim, here, cited, there))


def _replaced_unit(claim: Reading, cited: Reading) -> Iterator[ClaimCheck]:
    """A unit has become a word that is no known unit: "68 points" for "68 percent"."""
    here, there = _differing(claim.terms, cited.terms)
    if len(here) == 1 and not there and here.start:
        at = here.start - 1
        mine, theirs = claim.terms[at].figures, cited.terms[at].figures
        if mine and theirs[0].unit and not mine[0].unit and claim.counted(mine[0]):
            yield reject(_instead(claim, range(at, at + 2), cited, range(at, at + 1)))


def _lacking(reading: Reading, other: Reading) -> list[int]:
    """The words that the other passage has in no form."""
    held = {"#", *lexicon.held_by(reading.places, other.places)}
    return [at for at, term in enumerate(reading.terms) if term.key not in held]


def _replaced_word(claim: Reading, cited: Reading) -> Iterator[ClaimCheck]:
    """An unknown synonym looks the same, so only words known to exclude each other are sure."""
    new, lost = _lacking(claim, cited), _lacking(cited, claim)
    # A Chinese word is usually two characters, and each is a term.
    width = 2 if new and is_unspaced(claim.terms[new[0]].text) else 1
    for here, there in product(_spans(new, [width]), _spans(lost, sorted({width, 2}))):
        found = fit(claim, here, cited, there)
        if not found.size or not same_setting(claim, here, cited, there):
            continue
        in_place = found.size >= 3 or (found.left_closed and found.right_closed)
        mine, keys = claim.terms[here.start], {cited.terms[at].key for at in there}
        if width == 1 and lexicon.opposites(mine.key) & keys:
            continue  # The rules for stance know when a comparison is only turned round.
        excluded = lexicon.opposites if width == 2 else lexicon.rivals
        are_rivals = any(excluded(claim.terms[at].key) & keys for at in here)
        is_identifier = f"_{mine.text}" in claim.text or f"{mine.text}_" in claim.text
        if in_place and (are_rivals or is_identifier) and len(there) == width:
            yield reject(_instead(claim, here, cited, there))
        elif in_place and found.size >= 2 and len(new) == width and _is_ordinary(mine):
            yield doubt(_instead(claim, here, cited, there))
            return


def _is_ordinary(term: Term) -> bool:
    return not term.is_capitalised or (term.opens_sentence and is_common_word(term.text))


def _spans(places: list[int], widths: list[int]) -> list[range]:
    known = set(places)
    return [range(at, at + width) for width in widths for at in places if at + width - 1 in known]


def _exchanged(claim: Reading, cited: Reading) -> Iterator[ClaimCheck]:
    """ "Porto beat Lisbon" for "Lisbon beat Porto"."""
    keys = Counter(term.key for term in claim.terms)
    for offset in range(len(cited.terms) - len(claim.terms) + 1 if keys else 0):
        window = cited.terms[offset : offset + len(claim.terms)]
        if window[0].key in keys and Counter(term.key for term in window) == keys:
            span, _ = _differing(claim.terms, window)
            mine, theirs = claim.terms[span.start : span.stop], window[span.start : span.stop]
            if sizes := _exchanged_ends(mine, theirs):
                here = range(span.start, span.start + sizes[0])
                there = range(offset + span.start, offset + span.start + sizes[1])
                yield reject(_instead(claim, here, cited, there))


def _exchanged_ends(mine: Sequence[Term], theirs: Sequence[Term]) -> tuple[int, int] | None:
    """The lengths of the two ends, if they changed places round a relation that has a direction."""
    if any(
        term.pause or _JOINING.intersection(term.lead) or lexicon.is_mutual(term.key)
        for term in (*mine[1:], *theirs[1:])
    ):
        return None
    for first, last in product(range(1, _LONGEST_EDIT + 1), repeat=2):
        if first + last >= len(mine) or is_unspaced(mine[0].text):
            continue
        restored = [*mine[-last:], *mine[first:-last], *mine[:first]]
        places = (0, 0), (first, last), (-last, -first)
        if all(map(_agree, restored, theirs)) and all(
            same_lead(mine[here], theirs[there]) for here, there in places
        ):
            return first, last
    return None
