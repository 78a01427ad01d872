"""A hedge that a claim has dropped, or a choice that it has made a duty."""

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.reading import Term
from wikigate.checks.claims.rules.negations import negations
from wikigate.checks.claims.rules.pairs import Pair, unshared
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject

_HEDGING = lexicon.HEDGES | lexicon.HEDGING_VERBS


def _hedges(term: Term) -> list[str]:
    hedges = [word for word in term.lead if word in _HEDGING]
    if term.figures and term.figures[0].bound == "about":
        return hedges or list(term.lead[-1:])
    return hedges


def check_hedge(pair: Pair) -> ClaimCheck | None:
    mine, theirs = pair.mine.lead, pair.theirs.lead
    optional = next((word for word in theirs if word in ("may", "can", "should", "could")), None)
    if optional and lexicon.OBLIGATIONS.intersection(mine) and not negations(mine):
        reason = f'The cited lines say "{optional}", which the claim makes an obligation'
        return reject(reason) if pair.is_copied else doubt(reason)
    if "must" in theirs and {"may", "can", "might"}.intersection(mine) and not negations(mine):
        reason = 'The cited lines say "must", which the claim makes a choice'
        return reject(reason) if pair.is_copied else doubt(reason)
    hedges = _hedges(pair.theirs)
    if not hedges or _hedges(pair.mine) or (negations(theirs) and hedges == ["may"]):
        return None
    soft = _HEDGING | lexicon.SOFTENERS - set(pair.cited.small_words)
    if soft.intersection(unshared(pair.claim, pair.here, pair.cited, pair.there)):
        return None
    reason = f'The cited lines hedge with "{hedges[0]}", and the claim does not'
    if pair.is_copied or pair.is_rearranged:
        return reject(reason)
    return doubt(reason) if pair.fit.size else None
