"""What a claim has done to the negations, hedges, quantifiers and comparisons of its lines."""

from collections.abc import Callable, Iterator

from wikigate.checks.claims.lexicon import opposites
from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.rules.alignment import best_places
from wikigate.checks.claims.rules.hedges import check_hedge
from wikigate.checks.claims.rules.negations import check_negation, restates_condition
from wikigate.checks.claims.rules.opposites import check_direction, check_endings, check_opposite
from wikigate.checks.claims.rules.pairs import Pair
from wikigate.checks.claims.rules.quantifiers import check_one_of, check_quantifier
from wikigate.checks.claims.verdict import ClaimCheck


def check_stance(claim: Reading, cited: Reading) -> Iterator[ClaimCheck]:
    rules: list[Callable[[Pair], ClaimCheck | None]] = [check_hedge, check_quantifier, check_one_of]
    if not (restates_condition(claim, cited) or restates_condition(cited, claim)):
        rules += [check_negation, check_direction]
    for here in range(len(claim.terms)):
        if _is_plain_copy(claim.terms[here], cited):
            continue
        if placed := best_places(claim, here, cited):
            pairs = [Pair(claim, here, cited, there, placed[0]) for there in placed[1]]
            for rule in rules if all(pair.has_stance for pair in pairs) else ():
                # Where the lines say it twice, agreeing with either is enough.
                results = [rule(pair) for pair in pairs]
                if all(results) and results[0]:
                    yield results[0]
        yield from check_opposite(claim, here, cited, placed[0].size if placed else -1)
    yield from check_endings(claim, cited)


def _is_plain_copy(term: Term, cited: Reading) -> bool:
    """No rule can fault it, so it need not be placed."""
    places = cited.places.get(term.key, [])
    is_bare = not (term.figures or term.lead or any(cited.terms[at].lead for at in places))
    return bool(places) and is_bare and opposites(term.sense).isdisjoint(cited.senses)
