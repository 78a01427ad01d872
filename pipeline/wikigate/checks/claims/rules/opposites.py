"""A word or a comparison that a claim has reversed."""

from collections.abc import Iterator, Sequence
from itertools import product

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.reading import Reading
from wikigate.checks.claims.rules.alignment import fit_at
from wikigate.checks.claims.rules.negations import negations
from wikigate.checks.claims.rules.pairs import Pair
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import stem


def check_endings(claim: Reading, cited: Reading) -> Iterator[ClaimCheck]:
    """Small words after the last term, as in "than before"."""
    if claim.terms and cited.terms and claim.terms[-1].key == cited.terms[-1].key:
        if reason := _reversal(claim.trailing, cited.trailing):
            yield reject(reason)
        elif (
            claim.trailing
            and cited.trailing
            and (len(negations(claim.trailing)) != len(negations(cited.trailing)))
        ):
            yield reject("The claim and the cited lines differ by a denial at the end")


def _reversal(mine: Sequence[str], theirs: Sequence[str]) -> str:
    for word, other in product(mine, theirs):
        if (
            word not in theirs
            and other not in mine
            and stem(other) in lexicon.opposites(stem(word))
        ):
            return f'The claim says "{word}" where the cited lines say "{other}"'
    return ""


def _same_bound(pair: Pair) -> bool:
    """As for "at most 5" and "no more than 5"."""
    return (
        bool(pair.mine.figures) and pair.mine.figures[0].bound == pair.theirs.figures[0].bound != ""
    )


def check_direction(pair: Pair) -> ClaimCheck | None:
    """Opposites among the small words: before and after, more and less."""
    mine, theirs = pair.mine.lead, pair.theirs.lead
    if _same_bound(pair) or len(negations(mine)) != len(negations(theirs)):
        return None
    if reason := _reversal(mine, theirs):
        return reject(reason) if pair.is_copied else doubt(reason)
    if pair.mine.figures and pair.is_copied and set(theirs) > set(mine):
        lost_bound = pair.theirs.figures[0].bound and not pair.mine.figures[0].bound
        if lost_bound and pair.mine.figures[0].equals(pair.theirs.figures[0]):
            return reject(f'The cited lines say "{" ".join(theirs)} {pair.theirs.text}"')
    return None


def check_opposite(claim: Reading, here: int, cited: Reading, to_beat: int) -> Iterator[ClaimCheck]:
    """A word stands where the cited lines have its opposite."""
    term = claim.terms[here]
    reversing = lexicon.opposites(term.sense)
    for there, other in enumerate(() if reversing.isdisjoint(cited.senses) else cited.terms):
        is_denied_alike = bool(negations(term.lead)) == bool(negations(other.lead))
        if other.sense not in reversing or not is_denied_alike:
            continue
        if _is_turned_round(claim, here, cited, there):
            continue
        found = fit_at(claim, here, cited, there)
        reason = f'The claim says "{term.text}" where the cited lines say "{other.text}"'
        if found.size > to_beat and (found.is_same_place or found.size >= 3):
            yield reject(reason)
        elif to_beat < 0 and other.key not in claim.places:
            only_change = claim.places.keys() - cited.places.keys() == {term.key}
            if only_change and (found.left or (found.right and found.left_closed)):
                yield reject(reason)
            elif found.size or only_change:
                yield doubt(reason)


def _is_turned_round(claim: Reading, here: int, cited: Reading, there: int) -> bool:
    """ "B is slower than A" for "A is faster than B"."""
    if here + 1 == len(claim.terms) or "than" not in claim.terms[here + 1].lead:
        return False
    first, second = (
        {t.text.lower() for t in side} for side in (cited.terms[:there], cited.terms[there:])
    )
    return any(t.text.lower() in second - first for t in claim.terms[:here]) and any(
        t.text.lower() in first - second for t in claim.terms[here:]
    )
