"""What a claim has done to the negations, hedges, quantifiers and comparisons of its lines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.alignment import Fit, best_places, fit_at
from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import stem


@dataclass(frozen=True)
class Pair:
    """A term of the claim, and the same term in the cited lines."""

    claim: Reading
    here: int
    cited: Reading
    there: int
    fit: Fit

    @property
    def mine(self) -> Term:
        return self.claim.terms[self.here]

    @property
    def theirs(self) -> Term:
        return self.cited.terms[self.there]

    @property
    def is_copied(self) -> bool:
        """Only small words can differ here, so a difference in them is no paraphrase."""
        whole = self.fit.size + 1 == len(self.claim.terms) == len(self.cited.terms)
        return self.fit.left_closed and (self.fit.size >= 2 or whole)

    @property
    def is_rearranged(self) -> bool:
        """The claim uses the cited words alone, in another order."""
        return len(self.claim.terms) > 1 and self.claim.places.keys() <= self.cited.places.keys()


def check_stance(claim: Reading, cited: Reading) -> Iterator[ClaimCheck]:
    rules: list[Callable[[Pair], ClaimCheck | None]] = [_hedge, _quantifier, _one_of]
    if not (_restates_condition(claim, cited) or _restates_condition(cited, claim)):
        rules += [_negation, _direction]
    for here in range(len(claim.terms)):
        if placed := best_places(claim, here, cited):
            pairs = [Pair(claim, here, cited, there, placed[0]) for there in placed[1]]
            for rule in rules:
                # Where the lines say it twice, agreeing with either is enough.
                results = [rule(pair) for pair in pairs]
                if all(results) and results[0]:
                    yield results[0]
        yield from _opposite(claim, here, cited, placed[0].size if placed else -1)
    yield from _check_endings(claim, cited)


def _restates_condition(plain: Reading, denying: Reading) -> bool:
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


def _check_endings(claim: Reading, cited: Reading) -> Iterator[ClaimCheck]:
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


def negations(words: Sequence[str]) -> list[str]:
    """The negating words, less those of "not only" and "or not", which deny nothing."""
    return [
        word
        for at, word in enumerate(words)
        if word in lexicon.NEGATIONS
        and tuple(words[at + 1 : at + 2]) not in (("only",), ("just",))
        and (word != "not" or tuple(words[at - 1 : at]) != ("or",))
    ]


def _clause_words(reading: Reading, at: int) -> list[str]:
    terms = [reading.terms[index] for index in reading.clause(at)]
    words = [word for term in terms for word in (*term.lead, term.text.lower())]
    return [*words, *reading.trailing] if terms[-1] is reading.terms[-1] else words


def _unshared(reading: Reading, at: int, other: Reading, other_at: int) -> list[str]:
    """The words of one clause that the matching clause of the other passage does not use up."""
    words = _clause_words(reading, at)
    for word in _clause_words(other, other_at):
        if word in words:
            words.remove(word)
    return words


def _negation(pair: Pair) -> ClaimCheck | None:
    mine, theirs = negations(pair.mine.lead), negations(pair.theirs.lead)
    if pair.mine.figures and "than" in pair.mine.lead + pair.theirs.lead:
        return None  # "No more than" is a bound, which the rules for figures compare.
    if len(mine) % 2 == len(theirs) % 2 or (mine and theirs and "nor" in mine + theirs):
        return None
    sides = (pair.claim, pair.here), (pair.cited, pair.there)
    denying, plain = sides if len(mine) > len(theirs) else sides[::-1]
    spare = _unshared(*plain, *denying)
    if negations(spare) or (not pair.is_copied and any(map(lexicon.is_negative, spare))):
        return None
    if len(mine) > len(theirs):
        reason = f'The claim says "{mine[0]} {pair.mine.text}", which the cited lines do not deny'
    else:
        reason = f'The cited lines say "{theirs[0]} {pair.theirs.text}"; the claim drops the denial'
    if pair.is_copied:
        return reject(reason)
    if len(negations(pair.claim.small_words)) == len(negations(pair.cited.small_words)):
        return None
    return reject(reason) if pair.is_rearranged else doubt(reason)


def _hedges(term: Term) -> list[str]:
    hedges = [word for word in term.lead if word in lexicon.HEDGES | lexicon.HEDGING_VERBS]
    if term.figures and term.figures[0].bound == "about":
        return hedges or list(term.lead[-1:])
    return hedges


def _hedge(pair: Pair) -> ClaimCheck | None:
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
    soft = lexicon.HEDGES | lexicon.HEDGING_VERBS | lexicon.SOFTENERS - set(pair.cited.small_words)
    if soft.intersection(_unshared(pair.claim, pair.here, pair.cited, pair.there)):
        return None
    reason = f'The cited lines hedge with "{hedges[0]}", and the claim does not'
    if pair.is_copied or pair.is_rearranged:
        return reject(reason)
    return doubt(reason) if pair.fit.size else None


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


def _one_of(pair: Pair) -> ClaimCheck | None:
    """ "The largest", for "one of the largest"."""
    is_superlative = pair.theirs.text.endswith("est") or "most" in pair.theirs.lead
    is_shared = pair.theirs.lead[:2] == ("of", "the") and pair.there > 0
    if is_superlative and is_shared and pair.cited.terms[pair.there - 1].sense == "one":
        lead = pair.mine.lead
        if "the" in lead and {"of", "among"}.isdisjoint(lead) and pair.fit.right:
            return reject('The cited lines say "one of the", which the claim drops')
    return None


def _quantifier(pair: Pair) -> ClaimCheck | None:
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
    spare = _unshared(pair.claim, pair.here, pair.cited, pair.there)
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


def _same_bound(pair: Pair) -> bool:
    """As for "at most 5" and "no more than 5"."""
    return (
        bool(pair.mine.figures) and pair.mine.figures[0].bound == pair.theirs.figures[0].bound != ""
    )


def _direction(pair: Pair) -> ClaimCheck | None:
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


def _opposite(claim: Reading, here: int, cited: Reading, to_beat: int) -> Iterator[ClaimCheck]:
    """A word stands where the cited lines have its opposite."""
    term = claim.terms[here]
    reversing = lexicon.opposites(term.sense)
    for there, other in enumerate(cited.terms):
        if other.sense not in reversing or bool(negations(term.lead)) != bool(
            negations(other.lead)
        ):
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
