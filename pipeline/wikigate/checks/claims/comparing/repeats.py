"""Whether a new claim adds nothing to an old one."""

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.comparing.marks import (
    CERTAINTY,
    SCOPING,
    TENSES,
    classes_in,
    same_term,
    spare_figures,
)
from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.stance_rules import check_stance


def repeats(new: Reading, old: Reading) -> bool:
    """The new terms are among the old ones, in order but for a phrase moved to the front."""
    if len(new.terms) < 2 or any(check_stance(new, old)) or any(check_stance(old, new)):
        return False
    if spare_figures(new, old):
        return False
    for marks in (SCOPING, lexicon.NEGATIONS):
        if marks.intersection(new.small_words) != marks.intersection(old.small_words):
            return False
    if classes_in(new, CERTAINTY) != classes_in(old, CERTAINTY):
        return False
    if classes_in(new, TENSES) != classes_in(old, TENSES):
        return False
    turns = [at for at, term in enumerate(new.terms) if at == 0 or term.pause]
    return any(_is_within(new.terms[at:] + new.terms[:at], old) for at in turns) or any(
        len(new.terms) == len(old.terms) and _is_within(old.terms[at:] + old.terms[:at], new)
        for at, term in enumerate(old.terms)
        if term.pause
    )


def _is_within(terms: tuple[Term, ...], old: Reading) -> bool:
    """In order, from the old claim's subject on; what is skipped must not be a second statement."""
    at = 0
    for term in terms:
        start = at
        while at < len(old.terms) and not same_term(term, old.terms[at]):
            at += 1
        if at == len(old.terms) or at - start > (3 if start else 0):
            return False
        skipped = old.terms[start : at + 1]
        if any({"and", "but", "of"}.intersection(other.lead) for other in skipped) and at > start:
            return False
        roles = {"by", "to", "from"}
        if roles.intersection(term.lead) != roles.intersection(old.terms[at].lead):
            return False
        at += 1
    return True
