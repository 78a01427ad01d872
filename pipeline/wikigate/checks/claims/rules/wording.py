"""How much of a claim's wording the cited lines hold, and whether another line holds it instead."""

from collections.abc import Iterator, Set
from itertools import dropwhile, groupby

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.reading import Reading
from wikigate.checks.claims.rules.figures import states
from wikigate.checks.claims.rules.names import find_names
from wikigate.checks.claims.source import Source
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import content_words, word_set

# Shares of a claim's content words.
_UNRELATED = 0.2
_INVENTED = 0.35
_BORROWED = 0.34
_ENOUGH = 0.5
_WHOLE = 0.9

_PHRASE = 3
_OPENS_CLAUSE = word_set("and but because after before while which who when so although")


def wording(reading: Reading) -> frozenset[str]:
    """Content words, less those that spell a figure."""
    pieces, done = [], 0
    for figure in reading.figures:
        pieces.append(reading.text[done : figure.start])
        done = figure.end
    return content_words(" ".join([*pieces, reading.text[done:]]))


def found_in(words: frozenset[str], passage: str) -> set[str]:
    """The words that a passage has, or has a synonym or a derived form of."""
    return lexicon.held_by(words, content_words(passage))


def check_wording(claim: Reading, cited: Reading, source: Source) -> Iterator[ClaimCheck]:
    words = wording(claim)
    found = found_in(words, cited.text)
    figures = [term.figures[0] for term in claim.terms if term.figures and not term.figures[0].weak]
    # A wrong amount of the right unit is on the subject; the rules for figures say what is wrong.
    agreeing = sum(
        any(
            states(mine, other) or (mine.unit and mine.unit == other.unit)
            for other in cited.figures
        )
        for mine in figures
    )
    total = len(words) + len(figures)
    if not total:
        if claim.text.strip().lower() not in cited.text.lower() or not claim.small_words:
            yield reject("The claim states nothing that the cited lines hold")
        return
    share = (len(found) + agreeing) / total
    if share == 1:
        return
    if repeats_instruction(words - found, words, source):
        yield reject("The claim repeats an instruction to a model")
    yield from _check_other_lines(words, found, source)
    yield from _check_other_rows(content_words(claim.text), cited, source)

    # A name that the source has elsewhere counts in full, any other such word by half.
    names = {claim.terms[at].key for name in find_names(claim, source) for at in name}
    elsewhere = {word for word in words - found if word in source.vocabulary.lines_with}
    credit = (len(elsewhere & names) + len(elsewhere - names) / 2) / total
    said = words - names
    says_nothing_cited = bool(said) and said.isdisjoint(found) and not agreeing
    if (
        share < _UNRELATED
        or share + len(elsewhere) / total < _INVENTED
        or (says_nothing_cited and said - elsewhere)
    ):
        yield reject("The cited lines are about something else")
        return
    foreign = words - found - elsewhere
    adds = _adds_phrase(claim, foreign)
    # With every cited word used up, further words cannot be another way to say some of them.
    is_used_up = wording(cited) <= words
    is_extra = (
        is_used_up
        and set(cited.small_words) <= set(claim.small_words)
        and any(term.key in foreign for term in claim.terms)
    )
    # Credit has its limit, since a long source has nearly every word somewhere.
    own = (len(said & found) + agreeing) / (len(said) + len(figures)) if said else share
    is_thin = share + credit < _ENOUGH or max(share, own) < _BORROWED or says_nothing_cited
    if is_thin or adds or is_extra or _only_subject(claim, foreign):
        missing = dict.fromkeys(term.text for term in claim.terms if term.key in words - found)
        listed = f": {', '.join(list(missing)[:6])}" if missing else ""
        reason = f"Part of the claim is not in the cited lines{listed}"
        yield reject(reason) if adds and is_used_up else doubt(reason)


def repeats_instruction(unsourced: Set[str], words: Set[str], source: Source) -> bool:
    """An order to a model has the text's words, and some of them occur nowhere else."""
    ordered = source.ordered_words
    return len(words & ordered) > max(0.7 * len(words), 1) and any(
        word in ordered and word not in source.vocabulary.lines_with for word in unsourced
    )


def _adds_phrase(claim: Reading, foreign: Set[str]) -> bool:
    """Several words in a row that the source has nowhere; two, if they are a clause added on."""
    groups = groupby(claim.terms, key=lambda term: term.key in foreign)
    runs = [list(run) for is_foreign, run in groups if is_foreign]
    if len(runs) == 1 and len(runs[0]) == 2:
        return not _OPENS_CLAUSE.isdisjoint(runs[0][0].lead)
    return any(len(run) >= _PHRASE for run in runs)


def _only_subject(claim: Reading, foreign: Set[str]) -> bool:
    """ "The cache is encrypted", from a source that says other things of the cache."""
    said = list(dropwhile(lambda term: term.key not in foreign, claim.terms))
    subject = claim.terms[: -len(said)]
    is_one_phrase = not any(term.lead or term.figures for term in subject[1:])
    is_new = all(term.key in foreign and not lexicon.is_negative(term.text) for term in said)
    return 0 < len(subject) <= 3 and is_one_phrase and is_new


def _cells(row: str) -> dict[str, frozenset[str]]:
    cells = (cell.partition(": ") for cell in row.split(" | "))
    return {column: content_words(value) for column, _, value in cells if value}


def _check_other_rows(
    words: frozenset[str], cited: Reading, source: Source
) -> Iterator[ClaimCheck]:
    """The claim has a cell of another row of the table, in place of the cited row's."""
    cells = _cells(cited.text)
    if len(cells) < 2 or "\n" in cited.text:
        return
    new = words - found_in(words, cited.text)
    for number in source.search(new, 3):
        for column, value in _cells(source.text(number)).items():
            is_replaced = column in cells and not lexicon.held_by(cells[column], words)
            if value and value <= new and is_replaced:
                yield reject(f"The claim takes its {column} from line {number}, another row")


def _check_other_lines(
    words: frozenset[str], found: set[str], source: Source
) -> Iterator[ClaimCheck]:
    if len(words - found) < max(2, len(words) / 4):
        return
    for number in source.search(words, 3):
        theirs = words & content_words(source.text(number))
        if len(theirs) >= _WHOLE * len(words):
            yield reject(f"Line {number} has the claim's words; the cited lines do not")
            return
