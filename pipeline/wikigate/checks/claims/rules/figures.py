"""A claim's numbers, units and dates against those of the cited lines."""

from collections.abc import Iterator
from itertools import pairwise

from wikigate.checks.claims.figures.figure import Figure
from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.rules.alignment import are_listed_together, fit_at, same_lead
from wikigate.checks.claims.source import Source
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject


def check_figures(claim: Reading, cited: Reading, source: Source) -> Iterator[ClaimCheck]:
    spare = [
        figure
        for figure in cited.figures
        if not any(states(mine, figure) for mine in claim.figures)
    ]
    for here in claim.places.get("#", []):
        if displaced := _displaced(claim, here, cited) or _mispaired(claim, here, cited):
            yield displaced
            continue
        for figure in claim.terms[here].figures:
            matches = [other for other in cited.figures if states(figure, other)]
            if matches:
                yield from _check_bound(figure, matches)
            elif not figure.weak:
                yield from _check_missing(figure, claim, cited, spare, source)


def check_translated_figures(
    claim: Reading, cited: Reading, source: Source
) -> Iterator[ClaimCheck]:
    """Number words and units of other languages are unknown, so only rival digits settle it."""
    spare = [
        figure
        for figure in cited.figures
        if not figure.spelled and not any(map(figure.same_amount, claim.figures))
    ]
    for figure in claim.figures:
        if figure.weak or any(figure.same_amount(f) or states(figure, f) for f in cited.figures):
            continue
        rivals = [other for other in spare if other.part == figure.part]
        if rivals and not any(map(figure.rounds, rivals)):
            yield _instead(figure.text, rivals[0].text)
        elif not source.has_figure(figure):
            yield doubt(f"{figure.text} was not found in the source")


def states(figure: Figure, other: Figure) -> bool:
    """Whether `figure` is `other`, or is openly rounded from it."""
    return figure.equals(other) or (bool(figure.bound) and not other.bound and figure.rounds(other))


def disagree(one: Term, other: Term) -> bool:
    """Two dates disagree only in a part that both give."""
    if all(figure.part for figure in (*one.figures, *other.figures)):
        return any(a.part == b.part and not a.equals(b) for a in one.figures for b in other.figures)
    return not any(states(a, b) or a.rounds(b) for a in one.figures for b in other.figures)


def _instead(mine: str, theirs: str) -> ClaimCheck:
    return reject(f"{mine} is not in the cited lines, which say {theirs}")


def _displaced(claim: Reading, here: int, cited: Reading) -> ClaimCheck | None:
    """The figure stands where the cited lines have another, whether or not they have it too."""
    term = claim.terms[here]
    fits = {there: fit_at(claim, here, cited, there) for there in cited.places.get("#", [])}
    agreeing = [there for there in fits if not disagree(term, cited.terms[there])]
    to_beat = max((fits[there].size for there in agreeing), default=0)
    for there, found in sorted(fits.items(), key=lambda item: -item[1].size):
        other = cited.terms[there]
        # A claim that stops here may have joined a later figure to the opening words, rightly.
        is_cut_short = bool(agreeing) and found.left >= 2 and here == len(claim.terms) - 1
        if not (found.is_same_place or is_cut_short) or found.size <= to_beat:
            continue
        if (agreeing or term.figures[0].weak) and not same_lead(term, other):
            continue
        if not any(are_listed_together(cited, there, mine) for mine in agreeing) and (
            term.figures[0].kind == other.figures[0].kind or same_lead(term, other)
        ):
            if not agreeing:
                return _instead(term.text, other.text)
            return (reject if found.is_same_place else doubt)(_misplaced(term, other))
    return None


def _misplaced(term: Term, other: Term) -> str:
    return f"The claim has {term.text} where the cited lines have {other.text}"


def _mispaired(claim: Reading, here: int, cited: Reading) -> ClaimCheck | None:
    """ "$3 million in 2025", from lines that say "$3 million in 2024 and $4 million in 2025"."""
    term, before = claim.terms[here], claim.terms[here - 1]
    if term.pause or not before.figures or before.figures[0].kind == term.figures[0].kind:
        return None
    partners = [
        other
        for amount, other in pairwise(cited.terms)
        if any(map(before.figures[0].equals, amount.figures))
        and other.figures
        and other.figures[0].kind == term.figures[0].kind
        and other.lead == term.lead != ()
    ]
    is_stated = any(map(term.figures[0].equals, cited.figures))
    if is_stated and partners and all(disagree(term, other) for other in partners):
        return reject(_misplaced(term, partners[0]))
    return None


def _check_bound(figure: Figure, matches: list[Figure]) -> Iterator[ClaimCheck]:
    bounds = {other.bound for other in matches}
    if figure.bound in bounds or figure.part:
        return
    if {figure.bound, *bounds} == {"over", "under"}:
        yield reject(f"The cited lines say {bounds.pop()} {figure.text}, not {figure.bound}")
    elif not figure.bound:
        yield doubt(f"The cited lines say {matches[0].bound} {figure.text}, not exactly that")
    elif figure.bound != "about" and all(map(figure.same_amount, matches)):
        yield doubt(f"The cited lines do not say {figure.bound} {figure.text}")


def _check_missing(
    figure: Figure, claim: Reading, cited: Reading, spare: list[Figure], source: Source
) -> Iterator[ClaimCheck]:
    rivals = [other for other in spare if other.kind == figure.kind and not other.weak]
    rounded = next(filter(figure.rounds, spare), None)
    # 4.2 million is plainly rounded; 30 for 29 is a changed number.
    if rounded and (
        figure.step >= 1000 or figure.step < 1 or figure.bound or rounded.unit != figure.unit
    ):
        yield doubt(f"{figure.text} is rounded from {rounded.text}")
    elif other_unit := next(filter(figure.same_amount, cited.figures), None):
        yield _instead(figure.text, other_unit.text)
    elif claim.counted(figure) == "time" and (times := [f for f in spare if f.text == "twice"]):
        yield _instead(f"{figure.text} times", times[0].text)
    elif figure.may_be_counted and not any(
        _counts_the_same(figure, rival, claim, cited) for rival in rivals
    ):
        yield doubt(f"The cited lines do not give the count {figure.text}")
    elif not source.has_figure(figure):
        yield (
            _instead(figure.text, rivals[0].text)
            if rivals
            else reject(f"{figure.text} is not in the source")
        )
    elif rivals and (figure.unit or any(_counts_the_same(figure, r, claim, cited) for r in rivals)):
        yield _instead(figure.text, rivals[0].text)
    elif rivals or figure.kind != "year":
        yield doubt(f"{figure.text} is in the source, but not in the cited lines")


def _counts_the_same(figure: Figure, rival: Figure, claim: Reading, cited: Reading) -> bool:
    return figure.kind == "count" and claim.counted(figure) == cited.counted(rival) != ""
