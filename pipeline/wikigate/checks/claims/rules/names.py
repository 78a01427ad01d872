"""A claim's names and addresses against those of the source."""

import re
from collections.abc import Iterator
from itertools import takewhile

from wikigate.checks.claims.addresses import addresses_in, plain_address
from wikigate.checks.claims.common_words import is_common_word
from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.rules.alignment import are_listed_together, fit, same_setting
from wikigate.checks.claims.source import Source
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.vocabulary import initials_of
from wikigate.checks.claims.words import content_words, fold, tidy, word_set

_LONG_CLAIM = 7
_ROLES = word_set("""
    agency applicant author authority bank board borrower buyer carrier client committee company
    consultant contractor corporation council customer distributor employee employer firm government
    group landlord lender lessee lessor licensee licensor manufacturer organisation organization
    owner provider purchaser recipient seller shipper supplier tenant vendor mr mrs ms dr prof sir
""")
_COUNTRY_NAMES = [
    word_set("america american us usa states"),
    word_set("britain british uk kingdom"),
]
_PLACE_ENDING = re.compile(r"(?:[aeoy]|ia|ey|e?n|i?ans?|ese|ish|i|ic)?")


def check_addresses(text: str, source: Source) -> Iterator[ClaimCheck]:
    for address in addresses_in(tidy(text)):
        if plain_address(address) not in source.vocabulary.addresses:
            yield reject(f"The address {address.rstrip('.,;:!?')} is not in the source")


def check_names(claim: Reading, cited: Reading, source: Source) -> Iterator[ClaimCheck]:
    theirs = find_names(cited, source)
    dates = [
        range(at, at + 1) for at in cited.places.get("#", []) if cited.terms[at].text.istitle()
    ]
    # In "General Motors rose", the ordinary first word belongs to the name after all.
    longer = [range(n.start - 1, n.stop) for n in theirs if _follows_capital(cited, n.start)]
    for name in find_names(claim, source):
        if displaced := _displaced(claim, name, cited, theirs + longer + dates, source):
            yield displaced
            continue
        unknown = unknown_words(claim, name, source, cited)
        if not unknown or (len(name) == 1 and _may_be_ordinary(claim.terms[name.start])):
            continue
        reason = f"{claim.phrase(name.start, name.stop)} is not named in the source"
        # German capitalises every noun.
        is_sure = source.language != "German" and _is_invented(claim, name, unknown, cited, theirs)
        yield reject(reason) if is_sure else doubt(reason)


def _follows_capital(reading: Reading, at: int) -> bool:
    term = reading.terms[at]
    return not term.pause and not term.lead and reading.terms[at - 1].is_capitalised


def _is_invented(
    claim: Reading, name: range, unknown: list[Term], cited: Reading, theirs: list[range]
) -> bool:
    """A long, free paraphrase may bring in a word of background, such as a country."""
    others = [term for at, term in enumerate(claim.terms) if at not in name]
    reworded = sum(term.key not in cited.places for term in others)
    rare = [term for term in unknown if not is_common_word(term.text)]
    if reworded == 0:
        return bool(rare) or len(unknown) == len(name)
    if len(unknown) < len(name) or not rare:
        return False
    lead = claim.terms[name.start].lead
    has_rival = any(
        lead
        and cited.terms[other.start].lead == lead
        and _keys(cited, other).isdisjoint(claim.places)
        for other in theirs
    )
    return len(rare) > 1 or has_rival or len(others) < _LONG_CLAIM


def find_names(reading: Reading, source: Source) -> list[range]:
    """Runs of capitalised terms and codes, less ordinary words that merely open a sentence."""
    names: list[range] = []
    for at, term in enumerate(reading.terms):
        if not _is_name(term, source):
            continue
        if names and names[-1].stop == at and not term.lead and not term.pause:
            names[-1] = range(names[-1].start, at + 1)
        else:
            names.append(range(at, at + 1))
    return names


def unknown_words(text: Reading, name: range, source: Source, cited: Reading) -> list[Term]:
    """The words of a name that the source has in no form: not as acronym, nor as adjective."""
    terms = text.terms[name.start : name.stop]
    unknown = [term for term in terms if not _is_known(term, source, cited)]
    short_forms = "".join(term.text[0] for term in terms), "".join(term.text for term in terms)
    return [] if unknown and len(terms) > 1 and any(map(source.has_word, short_forms)) else unknown


def is_code(word: str) -> bool:
    """Like A320, NATO or iPhone: a name wherever it stands."""
    return word[1:] != word[1:].lower() or (any(map(str.isdigit, word)) and not word.isdigit())


def _is_known(term: Term, source: Source, cited: Reading) -> bool:
    if term.key in cited.places or len(term.text) == 1 or source.has_word(term.text):
        return True
    if "." in term.text:
        return all(source.has_word(part) for part in term.text.split("."))
    if term.text.isupper() and fold(term.text) in source.vocabulary.initials:
        return True
    return any(_same_place(term.text, other.text) for other in cited.terms if other.is_capitalised)


def _same_place(one: str, other: str) -> bool:
    """Italy and Italian."""
    one, other = fold(one), fold(other)
    if any({one.split()[-1], other.split()[-1]} <= names for names in _COUNTRY_NAMES):
        return True
    shared = sum(1 for _ in takewhile(bool, map(str.__eq__, one, other)))
    return shared >= 4 and all(_PLACE_ENDING.fullmatch(word[shared:]) for word in (one, other))


def _is_name(term: Term, source: Source) -> bool:
    if term.figures:
        return False
    if is_code(term.text):
        return True
    if not term.is_capitalised or not term.opens_sentence:
        return term.is_capitalised
    return not is_common_word(term.text) and term.text.lower() not in source.vocabulary.lower_case


def _may_be_ordinary(term: Term) -> bool:
    return term.opens_sentence and not is_code(term.text)


def _displaced(
    claim: Reading, name: range, cited: Reading, theirs: list[range], source: Source
) -> ClaimCheck | None:
    """The name stands where the cited lines have a different one."""
    fits = {other: fit(claim, name, cited, other) for other in theirs}
    keys = _keys(claim, name)
    same = [other for other in theirs if keys <= _keys(cited, other) or keys > _keys(cited, other)]
    to_beat = max((fits[other].size for other in same), default=0)
    for other, found in sorted(fits.items(), key=lambda item: -item[1].size):
        if not (found.left_closed and found.right_closed) or found.size <= to_beat:
            continue
        if not same_setting(claim, name, cited, other) or any(
            are_listed_together(cited, mine.start, other.start) for mine in same
        ):
            continue
        mine, written = claim.phrase(name.start, name.stop), cited.phrase(other.start, other.stop)
        if is_role(cited, other) or are_aliases(mine, written, source):
            return None
        reason = f"The claim has {mine} where the cited lines have {written}"
        exchanged = keys <= cited.places.keys() and _keys(cited, other) <= claim.places.keys()
        is_sure = found.is_same_place or found.size + len(name) == len(claim.terms)
        is_sure |= len(name) > 1 and bool(unknown_words(claim, name, source, cited))
        return (
            reject(reason)
            if is_sure and not exchanged and source.language != "German"
            else doubt(reason)
        )
    return None


def _keys(reading: Reading, name: range) -> set[str]:
    return {reading.terms[at].key for at in name}


def is_role(cited: Reading, name: range) -> bool:
    """Like "the Supplier" in a contract, which a claim does well to replace with a name."""
    term = cited.terms[name.start]
    return len(name) == 1 and term.text.lower() in _ROLES


def are_aliases(one: str, other: str, source: Source) -> bool:
    if fold(one) in initials_of(other) or fold(other) in initials_of(one):
        return True
    if _same_place(one, other) or fold(one).replace(" ", "") == fold(other).replace(" ", ""):
        return True
    first, second = re.escape(one), re.escape(other)
    link = r"(?: | \((?:the )?\"?|,? (?:also |formerly |better )?(?:known as|called) (?:the )?\"?)"
    joined = re.compile(f"{first}{link}{second}|{second}{link}{first}")
    numbers = source.search(content_words(f"{one} {other}"), 5)
    return any(joined.search(tidy(source.text(number))) for number in numbers)
