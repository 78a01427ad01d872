"""How much of a thing a claim speaks of, against how much its lines do."""

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.rules.pairs import Pair, unshared
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import stem


def _extent(reading: Reading, at: int) -> tuple[int, str]:
    """How much of a term is spoken of, as a quantifier's rank and its words; 0 if unstated."""
    lead = reading.terms[at].lead
    for before, word in reversed(list(zip(("", *lead), lead, strict=False))):
        if word in lexicon.QUANTIFIERS and (before, word) not in (("the", "most"), ("at", "most")):
            rank = lexicon.QUANTIFIERS[word]
            if before in ("almost", "nearly", "not") and rank == lexicon.ALL:
                return rank - 1, f"{before} {word}"
            if word == "all" and at and lead[0] == "of" and _share(reading.terms[at - 1]):
                break
            return rank, word
    if at and lead[:1] == ("of",) and (share := _share(reading.terms[at - 1])):
        return (5 if share >= 100 else 4 if share > 50 else 3), f"{reading.terms[at - 1].text} of"
    if at and lead[:1] == ("of",) and reading.terms[at].figures and reading.terms[at - 1].figures:
        return 2, f"{reading.terms[at - 1].text} of"
    return 0, ""


def _share(term: Term) -> float:
    return term.figures[0].values[0] if term.figures and term.figures[0].kind == "share" else 0


def check_one_of(pair: Pair) -> ClaimCheck | None:
    """ "The largest", for "one of the largest"."""
    is_superlative = pair.theirs.text.endswith("est") or "most" in pair.theirs.lead
    is_shared = pair.theirs.lead[:2] == ("of", "the") and pair.there > 0
    if is_superlative and is_shared and pair.cited.terms[pair.there - 1].sense == "one":
        lead = pair.mine.lead
        if "the" in lead and {"of", "among"}.isdisjoint(lead) and pair.fit.right:
            return reject('The cited lines say "one of the", which the claim drops')
    return None


def check_quantifier(pair: Pair) -> ClaimCheck | None:
    if pair.mine.figures and not pair.is_copied and pair.fit.right < 2:
        return None
    (mine, my_words), (theirs, their_words) = (
        _extent(pair.claim, pair.here),
        _extent(pair.cited, pair.there),
    )
    if mine == theirs or (my_words in pair.cited.small_words and not pair.is_copied):
        return None
    if mine and theirs:
        reason = f'The claim says "{my_words}" where the cited lines say "{their_words}"'
        if mine == lexicon.ALL or (pair.is_copied and (mine > theirs or mine == 1)):
            return reject(reason)
        return doubt(reason) if mine > theirs or mine == 1 else None
    if mine == lexicon.ALL and my_words not in ("each", "every") and "any" not in pair.theirs.lead:
        shares = [term.text for term in pair.cited.terms if 0 < _share(term) < 100]
        if shares and pair.is_rearranged and "#" not in pair.claim.places:
            return reject(f'The claim says "{my_words}" where the cited lines say {shares[0]}')
        return doubt(f'The cited lines do not say "{my_words}"')
    if 0 < theirs < lexicon.ALL and (not pair.mine.figures or their_words.endswith(" of")):
        return _dropped_quantifier(pair, their_words)
    return None


def _dropped_quantifier(pair: Pair, quantifier: str) -> ClaimCheck | None:
    spare = unshared(pair.claim, pair.here, pair.cited, pair.there)
    if any(word in lexicon.QUANTIFIERS or word in lexicon.HEDGES for word in spare):
        return None
    if stem(quantifier) in pair.claim.places:  # "The main reason", for "mainly because".
        return None
    if quantifier.endswith(" of") and any(map(_share, pair.claim.terms)):
        return None
    reason = f'The cited lines say "{quantifier} {pair.theirs.text}"; the claim drops the limit'
    # "Wrote several books" gives "wrote books", but "some staff left" is not "staff left".
    is_adverb = quantifier.endswith("ly") or quantifier in ("often", "sometimes", "seldom")
    opens = pair.claim.pauses_before(pair.here)
    if (is_adverb and pair.is_copied) or (opens and pair.fit.right >= 2):
        return reject(reason)
    return doubt(reason) if is_adverb or opens else None
