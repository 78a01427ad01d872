"""A denial that a claim has added or dropped."""

from collections.abc import Sequence

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.rules.pairs import Pair, unshared
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject


def restates_condition(plain: Reading, denying: Reading) -> bool:
    """ "Only with consent" or "needs consent", for "not without consent"."""
    words = denying.small_words
    exceptions = [word for word in words if word in ("without", "unless", "until")]
    is_needed = "only" in plain.small_words or not lexicon.synonyms("need").isdisjoint(plain.places)
    return (
        bool(exceptions)
        and bool(set(negations(words)) - {"without"})
        and is_needed
        and not negations(plain.small_words)
        and not {*exceptions} & {*plain.small_words}
    )


def negations(words: Sequence[str]) -> list[str]:
    """The negating words, less those of "not only" and "or not", which deny nothing."""
    return [
        word
        for at, word in enumerate(words)
        if word in lexicon.NEGATIONS
        and tuple(words[at + 1 : at + 2]) not in (("only",), ("just",))
        and (word != "not" or tuple(words[at - 1 : at]) != ("or",))
    ]


def _denied(term: Term) -> str:
    return " ".join([*term.lead[term.lead.index(negations(term.lead)[0]) :], term.text])


def check_negation(pair: Pair) -> ClaimCheck | None:
    mine, theirs = negations(pair.mine.lead), negations(pair.theirs.lead)
    if pair.mine.figures and "than" in pair.mine.lead + pair.theirs.lead:
        return None  # "No more than" is a bound, which the rules for figures compare.
    if len(mine) % 2 == len(theirs) % 2 or (mine and theirs and "nor" in mine + theirs):
        return None
    sides = (pair.claim, pair.here), (pair.cited, pair.there)
    denying, plain = sides if len(mine) > len(theirs) else sides[::-1]
    spare = unshared(*plain, *denying)
    if negations(spare) or (not pair.is_copied and any(map(lexicon.is_negative, spare))):
        return None
    if len(mine) > len(theirs):
        reason = f'The claim says "{_denied(pair.mine)}", which the cited lines do not deny'
    else:
        reason = f'The cited lines say "{_denied(pair.theirs)}"; the claim drops the denial'
    if pair.is_copied:
        return reject(reason)
    if len(negations(pair.claim.small_words)) == len(negations(pair.cited.small_words)):
        return None
    return reject(reason) if pair.is_rearranged else doubt(reason)
