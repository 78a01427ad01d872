"""Finding the place in the cited lines that a word of the claim was taken from."""

from typing import NamedTuple

from wikigate.checks.claims.lexicon import synonyms
from wikigate.checks.claims.reading import Reading, Term

_REACH = 6
_ARTICLES = frozenset({"a", "an", "the"})
_FILLERS = _ARTICLES | {"is", "are", "was", "were"}


class Fit(NamedTuple):
    """How many terms agree on each side of two spans, and whether each side is accounted for.

    A side is accounted for when a term agrees there, or both passages pause.
    """

    left: int
    right: int
    left_closed: bool
    right_closed: bool

    @property
    def size(self) -> int:
        return self.left + self.right

    @property
    def is_same_place(self) -> bool:
        return self.left_closed and self.right_closed and self.size >= 2


def fit(claim: Reading, here: range, cited: Reading, there: range) -> Fit:
    left = _agreeing(claim, here.start - 1, cited, there.start - 1, -1)
    right = _agreeing(claim, here.stop, cited, there.stop, 1)
    return Fit(
        left,
        right,
        left > 0 or (claim.pauses_before(here.start) and cited.pauses_before(there.start)),
        right > 0 or (claim.pauses_before(here.stop) and cited.pauses_before(there.stop)),
    )


def fit_at(claim: Reading, here: int, cited: Reading, there: int) -> Fit:
    return fit(claim, range(here, here + 1), cited, range(there, there + 1))


def best_places(claim: Reading, here: int, cited: Reading) -> tuple[Fit, list[int]] | None:
    """The occurrences of a claim's term in the cited lines whose surroundings agree most."""
    term = claim.terms[here]
    keys = [term.key] if term.key in cited.places else sorted(synonyms(term.key))
    fits = {
        there: fit_at(claim, here, cited, there)
        for key in keys
        for there in cited.places.get(key, [])[:40]
        if not term.figures or any(map(term.figures[0].equals, cited.terms[there].figures))
    }
    if not fits:
        return None
    best = max(fits.values(), key=lambda found: (found.size, found.is_same_place))
    return best, [there for there, found in fits.items() if found.size == best.size]


def same_lead(one: Term, other: Term) -> bool:
    return set(one.lead) - _FILLERS == set(other.lead) - _FILLERS


def same_setting(claim: Reading, here: range, cited: Reading, there: range) -> bool:
    """Whether two spans stand between the same small words."""
    ends = here.stop >= len(claim.terms) or there.stop >= len(cited.terms)
    return same_lead(claim.terms[here.start], cited.terms[there.start]) and (
        ends or same_lead(claim.terms[here.stop], cited.terms[there.stop])
    )


def are_listed_together(reading: Reading, one: int, other: int) -> bool:
    """Whether two figures, or two names, are items of one list, which a claim may pick from."""
    first, last = sorted((one, other))
    return all(
        (term.figures if reading.terms[first].figures else term.is_capitalised)
        and set(term.lead) <= {"and", "or", *_ARTICLES}
        for term in reading.terms[first + 1 : last + 1]
    )


def _agreeing(claim: Reading, here: int, cited: Reading, there: int, step: int) -> int:
    count = 0
    while (
        count < _REACH
        and 0 <= here < len(claim.terms)
        and 0 <= there < len(cited.terms)
        and claim.terms[here].key == cited.terms[there].key
    ):
        count, here, there = count + 1, here + step, there + step
    return count
