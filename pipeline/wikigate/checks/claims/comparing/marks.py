"""What two claims must share to be about the same thing: figures, tense, certainty and scope."""

from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.words import word_set

# Small words that set what a statement applies to.
SCOPING = word_set("""
    after before above below between during except if only over since under until up when while
    more less fewer least most against
""")
TENSES = [word_set("was were had did"), word_set("will would")]
CERTAINTY = [word_set("may can"), word_set("must shall"), word_set("should")]


def same_term(one: Term, other: Term) -> bool:
    if one.figures:
        return all(
            any(a.equals(b) and a.bound == b.bound and a.kind == b.kind for b in other.figures)
            for a in one.figures
        )
    return one.key == other.key


def classes_in(reading: Reading, classes: list[frozenset[str]]) -> list[bool]:
    return [not words.isdisjoint(reading.small_words) for words in classes]


def spare_figures(one: Reading, other: Reading) -> list[Term]:
    return [
        term
        for term in one.terms
        if term.figures and not any(same_term(term, theirs) for theirs in other.terms)
    ]
