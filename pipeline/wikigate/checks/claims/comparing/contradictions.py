"""Whether two claims differ in one figure, denial or name, and in nothing else."""

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.common_words import is_common_word
from wikigate.checks.claims.comparing.marks import (
    CERTAINTY,
    SCOPING,
    TENSES,
    classes_in,
    spare_figures,
)
from wikigate.checks.claims.reading import Reading, Term
from wikigate.checks.claims.rules.figures import disagree
from wikigate.checks.claims.rules.negations import negations
from wikigate.checks.claims.vocabulary import initials_of
from wikigate.checks.claims.words import fold, stem, word_set

_ALLOWING = word_set("allow permit")
# Stems that name the measure itself, so "notice period" is about the notice.
_MEASURES = word_set("period length durat term amount total number rate size level count")
_ONCE_ONLY = word_set("""
    abolish acquire begin born build close complete deadline demolish die discover dissolve due
    effect enact end establish expire found inaugurate incorporate invent launch open publish ratify
    release retire sign start 立 建 签
""")
# Stems for which "from 2001 to 2005" is the whole time, and not a stretch picked out of it.
_TENURE = word_set("chair govern head last lead reign rule serv")
# Stems that carry a statement without narrowing what it is about.
_LIGHT = _MEASURES | word_set("""
    accord agreement allow cap come compani contain contract cost current hold includ limit long
    longer measur need peopl permit price provid reach record report requir run say set stand state
    take
    该 的 了 于 在 为 是 有 共 达
""")


def contradicts(one: Reading, other: Reading) -> bool:
    rules = _denies, _changes_figure, _changes_holder
    return _same_scope(one, other) and any(rule(one, other) for rule in rules)


def _same_scope(one: Reading, other: Reading) -> bool:
    if _tense(one) != _tense(other) and classes_in(one, TENSES) != classes_in(other, TENSES):
        return False
    loose = lexicon.HEDGES - {"may"} | {w for w, rank in lexicon.QUANTIFIERS.items() if rank < 4}
    if loose.intersection([*one.small_words, *other.small_words]) and not one.figures:
        return False
    return SCOPING.intersection(one.small_words) == SCOPING.intersection(other.small_words)


def _tense(reading: Reading) -> list[bool]:
    past, future = classes_in(reading, TENSES)
    is_present = not {"is", "are", "has", "have", "be"}.isdisjoint(reading.small_words)
    return [past or (not is_present and any(t.text.endswith("ed") for t in reading.terms)), future]


def _words(reading: Reading) -> set[str]:
    return reading.places.keys() - {"#"}


def _unmatched(one: Reading, other: Reading) -> set[str]:
    words = {word for word in _words(one) if lexicon.synonyms(word).isdisjoint(other.places)}
    # "Northwind" for "Northwind Freight".
    first, *rest = one.terms
    is_same_name = first.key == other.terms[0].key and not any(
        t.is_capitalised for t in other.terms[1:2]
    )
    if is_same_name and rest and rest[0].is_capitalised and is_common_word(rest[0].text):
        words.discard(rest[0].key)
    return words


def _narrowing(one: Reading, other: Reading) -> set[str]:
    """The unmatched words that may make `one` a statement about something else."""
    words = _unmatched(one, other) - _LIGHT
    for at, term in enumerate(one.terms[:-1]):
        following, before = one.terms[at + 1], one.terms[at - 1]
        # "Acme reported revenue of", and "90 days' written notice".
        is_speaker = at == 0 and following.key in ("report", "say", "record")
        is_measured = at > 0 and before.figures and before.figures[0].kind == "time"
        is_between = not term.lead + following.lead and following.key in other.places
        is_verb = term.text in ("lasts", "lasted")  # Unlike "last year".
        if is_verb or (is_speaker and not _own_names(other, one)) or (is_measured and is_between):
            words.discard(term.key)
    return words


def _denies(one: Reading, other: Reading) -> bool:
    if spare_figures(one, other) or spare_figures(other, one) or len(_words(one)) < 2:
        return False
    mine, theirs = _unmatched(one, other) - {"longer"}, _unmatched(other, one) - {"longer"}
    flipped = len(negations(one.small_words)) % 2 != len(negations(other.small_words)) % 2
    if (mine | theirs) <= _ALLOWING:
        return flipped and _certainty(one) == _certainty(other)
    if flipped or len(mine) != 1 or len(theirs) != 1:
        return False
    word, opposite = mine.pop(), theirs.pop()
    # "North depot" and "south depot" are two things; only what is said of a thing can be reversed.
    at = one.places[word][0]
    is_verb = one.terms[at].text.endswith(("s", "ed")) and at > 0
    is_said = is_verb or one.pauses_before(at + 1) or bool(one.terms[at + 1].lead)
    keys = [term.key for term in one.terms if term.key != word]
    is_passive = ("by" in one.small_words) != ("by" in other.small_words)
    in_order = keys == [term.key for term in other.terms if term.key != opposite]
    return is_said and in_order != is_passive and opposite in lexicon.opposites(word)


def _certainty(reading: Reading) -> list[bool]:
    may, *rest = classes_in(reading, CERTAINTY)
    return [may or not _ALLOWING.isdisjoint(reading.places), *rest]


def _changes_holder(one: Reading, other: Reading) -> bool:
    """Two names for "the chief executive of Acme", which only one can be."""
    (name, role), (rival, same_role) = _held_role(one), _held_role(other)
    if not role or role != same_role or not set(name.split()).isdisjoint(rival.split()):
        return False
    return fold(name) not in initials_of(rival) and fold(rival) not in initials_of(name)


def _held_role(reading: Reading) -> tuple[str, set[str]]:
    """The name and the role in "NAME is the ROLE" or "The ROLE is NAME"."""
    terms = reading.terms
    at = next((at for at, term in enumerate(terms) if "is" in term.lead), 0)
    for name, role in ((terms[:at], terms[at:]), (terms[at:], terms[:at])):
        is_name = all(t.is_capitalised and not set(t.lead) - {"is"} for t in name)
        if name and role and is_name and set(role[0].lead) - {"is"} == {"the"}:
            return " ".join(t.text for t in name), {t.text.lower() for t in role}
    return "", set()


def _changes_figure(one: Reading, other: Reading) -> bool:
    mine, theirs = spare_figures(one, other), spare_figures(other, one)
    if len(mine) != 1 or len(theirs) != 1 or not _are_rivals(mine[0], theirs[0]):
        return False
    if any((word in mine[0].lead) != (word in theirs[0].lead) for word in ("by", "from")):
        return False
    if negations(one.small_words) or negations(other.small_words):
        return False
    if mine[0].figures[0].part:
        return _is_same_event(one, other) or _is_same_tenure(one, other)
    if _shared_names(one, other) != _shared_names(other, one):
        return False
    if _labels_an_item(one, mine[0]) or _labels_an_item(other, theirs[0]):
        return False
    if not _narrowing(one, other) and not _narrowing(other, one):
        # With a different light word on each side, the rest must say what is measured.
        differ = bool(_unmatched(one, other) and _unmatched(other, one))
        return len(_words(one) - _unmatched(one, other)) > differ
    return _defines(one, mine[0], other, theirs[0]) or _defines(other, theirs[0], one, mine[0])


def _shared_names(one: Reading, other: Reading) -> list[str]:
    """In order: what Helios owns of Marlin is not what Marlin owns of Helios."""
    theirs = {term.text for term in other.terms}
    return [term.text for term in one.terms if term.is_capitalised and term.text in theirs]


def _are_rivals(one: Term, other: Term) -> bool:
    a, b = one.figures[0], other.figures[0]
    if a.weak or b.weak or not (disagree(one, other) and disagree(other, one)):
        return False
    if a.part or b.part:
        return bool(a.part and b.part) and {*one.lead} ^ {*other.lead} <= {"on", "in"}
    is_minimum = "least" in one.lead and {"must", "shall"}.intersection(one.lead + other.lead)
    if a.bound == "about" or (a.bound == "over" and not is_minimum):
        return False
    return a.unit == b.unit and a.bound == b.bound


def _labels_an_item(reading: Reading, figure: Term) -> bool:
    """As in "Depot 2 is open", or "the third depot"."""
    at = reading.terms.index(figure)
    if figure.figures[0].unit:
        return False
    follows_noun = at > 0 and not figure.lead and not figure.pause
    stands_alone = reading.pauses_before(at + 1) or bool(reading.terms[at + 1].lead)
    is_label = follows_noun and (stands_alone or reading.terms[at - 1].is_capitalised)
    return is_label or (
        figure.text.endswith(("st", "nd", "rd", "th")) and figure.lead[-1:] == ("the",)
    )


def _is_same_event(one: Reading, other: Reading) -> bool:
    """Two dates conflict only for what happens once. Otherwise they are two periods."""
    events = set(map(stem, _ONCE_ONLY))
    for reading, rest in ((one, other), (other, one)):
        at = next((at for at, term in enumerate(reading.terms) if term.key in events), None)
        if at is None or _has_amount(reading):
            return False
        # One can open "a factory" many times. It changes nothing to add who did it.
        added = [i for key in _narrowing(reading, rest) for i in reading.places[key]]
        asides = {"by", "in"} if reading.terms[at].key == "born" else {"by"}
        is_aside = all(i > at and asides & {*reading.terms[at + 1].lead} for i in added)
        if not is_aside or any({"a", "an"} & {*t.lead[:1]} for t in reading.terms[at + 1 : at + 2]):
            return False
    return not (_narrowing(one, other) and _narrowing(other, one))


def _has_amount(reading: Reading) -> bool:
    """One can open 3 depots in any year, but release "Atlas 3.1" only once."""
    for at in reading.places.get("#", []):
        figure, before = reading.terms[at].figures[0], reading.terms[at - 1]
        is_label = before.is_capitalised and _labels_an_item(reading, reading.terms[at])
        if not (figure.part or figure.kind == "time" or is_label):
            return True
    return False


def _is_same_tenure(one: Reading, other: Reading) -> bool:
    """The same words for a span of time, of which one end is the same and the other is not."""
    if [term.key for term in one.terms] != [term.key for term in other.terms] or _has_amount(one):
        return False
    dates = [term for term in one.terms if term.figures and term.figures[0].part]
    ends = ("until", "to") if _TENURE.intersection(one.places) else ("until",)
    return (
        len(dates) == 2
        and dates[0].lead[-1:] == ("from",)
        and any(dates[1].lead == (end,) for end in ends)
        and one.small_words == other.small_words
    )


def _defines(short: Reading, figure: Term, long: Reading, rival: Term) -> bool:
    """ "The notice period is 60 days" against a sentence that has "90 days' notice" in it."""
    if figure is not short.terms[-1] or not {"is", "are"}.intersection(figure.lead):
        return False
    measured = {
        term.key
        for term in short.terms[:-1]
        if not term.figures and (term.opens_sentence or not term.is_capitalised)
    } - _MEASURES
    at = long.terms.index(rival)
    phrase = [term.key for term in long.terms[at + 1 : at + 3] if not term.pause]
    if not measured or not measured <= _words(long) or measured.isdisjoint(phrase):
        return False
    # Each may name a party that the other leaves unsaid, but not a different one.
    return not (_own_names(short, long) and _own_names(long, short)) and bool(
        figure.figures[0].unit
    )


def _own_names(one: Reading, other: Reading) -> bool:
    return any(
        term.is_capitalised and term.key not in other.places and not is_common_word(term.text)
        for term in one.terms
    )
