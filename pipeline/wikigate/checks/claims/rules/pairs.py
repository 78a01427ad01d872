"""A term of a claim beside the same term of its lines."""

from typing import NamedTuple

from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.rules.alignment import Fit


class Pair(NamedTuple):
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
    def has_stance(self) -> bool:
        """Only small words and the bound of a figure can deny, hedge or limit a term."""
        return bool(self.mine.lead or self.theirs.lead or self.mine.figures or self.theirs.figures)

    @property
    def is_copied(self) -> bool:
        """Only small words can differ here, so a difference in them is no paraphrase."""
        whole = self.fit.size + 1 == len(self.claim.terms) == len(self.cited.terms)
        return self.fit.left_closed and (self.fit.size >= 2 or whole)

    @property
    def is_rearranged(self) -> bool:
        """The claim uses the cited words alone, in another order."""
        return len(self.claim.terms) > 1 and self.claim.places.keys() <= self.cited.places.keys()


def _clause_words(reading: Reading, at: int) -> list[str]:
    terms = [reading.terms[index] for index in reading.clause(at)]
    words = [word for term in terms for word in (*term.lead, term.text.lower())]
    return [*words, *reading.trailing] if terms[-1] is reading.terms[-1] else words


def unshared(reading: Reading, at: int, other: Reading, other_at: int) -> list[str]:
    """The words of one clause that the matching clause of the other passage does not use up."""
    words = _clause_words(reading, at)
    for word in _clause_words(other, other_at):
        if word in words:
            words.remove(word)
    return words
