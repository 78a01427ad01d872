"""Proper names and defined terms, found by their capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from wikigate.checks.claims.common_words import is_common_word
from wikigate.checks.claims.words import STOP_WORDS, word_set
from wikigate.planning.names import acronyms_in, is_acronym_of
from wikigate.planning.offline.phrases import (
    ADJECTIVE,
    DETERMINERS,
    NAME_LINKS,
    VAGUE,
    Phrase,
    Subject,
    ends_noun_phrase,
    is_short_for,
    mentions_of,
    phrase_at,
)
from wikigate.wiki.subjects import subject_key

_CALENDAR = word_set("""
    january february march april may june july august september october november december monday
    tuesday wednesday thursday friday saturday sunday ad bc bce ce am pm utc
""")
_DIRECTIONS = word_set("North South East West")
_HONORIFICS = word_set("mr mrs ms dr prof sir")
_DEFINITION = re.compile(
    r"[\"“](?:The |This )?([A-Z][\w -]{1,40})[\"”](?: \([^()]{0,60}\))? (?:shall )?(?:mean|refer)"
)
_PERSONAL = re.compile(r"\b(?:he|she|his|her)\b", re.IGNORECASE)
_LONGEST_NAME = 6
_OFTEN = 4


def _is_proper(word: str) -> bool:
    is_identifier = re.fullmatch(r"[A-Za-z]\w+[._][A-Za-z][\w.]+", word) is not None
    has_capital = word[0].isupper() or (word[0].isalpha() and word != word.lower())
    return is_identifier or (has_capital and not re.search("-[a-z]{3,}$", word))


def _capitalised_runs(
    number: int, tokens: list[re.Match[str]], lower: set[str]
) -> Iterator[Phrase]:
    words = [token[0] for token in tokens]
    at = 0
    while at < len(words):
        end = at
        while end < len(words) and _is_proper(words[end]) and words[end].lower() not in _CALENDAR:
            end += 1
            following = words[end : end + 2]
            # "Seven Years' War".
            is_possessive = following[:1] in (["'"], ["’"]) and words[end - 1].endswith("s")
            is_linked = following[:1] and (
                following[0] in NAME_LINKS or (is_possessive and end - at > 1)
            )
            is_initial = following[:1] == ["."] and len(words[end - 1]) == 1
            if (is_linked or is_initial) and following[1:] and following[1][0].isupper():
                end += 1
        start = at
        opens = at == 0 or words[at - 1] in '.:"“('
        is_ordinary = opens and end > at and words[at].lower() in lower and words[at].istitle()
        while start < end and (
            words[start].lower() in STOP_WORDS | _HONORIFICS | NAME_LINKS
            or (words[start] in _DIRECTIONS and words[start + 1 : start + 2] == ["of"] and opens)
            or (start == at and is_ordinary and not _may_open_name(words[at:end]))
        ):
            start += 1
        # "Wear Metro" in "the Tyne and Wear Metro" is half a name.
        is_half = end - start > 1 and start > 2 and words[start - 3 : start : 2] == ["the", "and"]
        if is_half and words[start - 2].istitle():
            start -= 2
        if 0 < end - start <= _LONGEST_NAME and words[end - 1] not in {".", *NAME_LINKS}:
            yield phrase_at(number, tokens, start, end)
        at = max(end, at + 1)


def _may_open_name(words: list[str]) -> bool:
    """ "General Motors" may, "Using Python" may not."""
    return len(words) > 1 and words[1][0].isupper() and not words[0].endswith(("ing", "ed", "ly"))


def find_names(
    sentences: Mapping[int, str], tokens: dict[int, list[re.Match[str]]]
) -> Iterator[Subject]:
    lower = {token[0] for line in tokens.values() for token in line if token[0].islower()}
    defined = {term for text in sentences.values() for term in _DEFINITION.findall(text)}
    uses: dict[str, list[Phrase]] = defaultdict(list)
    for number, line in tokens.items():
        if not sentences[number].isupper():
            for phrase in _capitalised_runs(number, line, lower):
                uses[subject_key(phrase.text)].append(phrase)
    for term in sorted(defined - {term for term in defined if term.lower() in STOP_WORDS}):
        uses.pop(subject_key(term), None)
        yield Subject(term, False, mentions_of(sentences, term, any_case=False), settled=True)
    for short, long in dict(acronyms_in("\n".join(sentences.values()))).items():
        subject = Subject(long[0].upper() + long[1:], not long.islower(), short_forms=[short])
        for form in (long, short):
            uses.pop(subject_key(form), None)
            subject.absorb(Subject(form, True, mentions_of(sentences, form, form == long)))
        yield subject
    has_person = any(map(_PERSONAL.search, sentences.values()))
    first_uses: dict[Subject, Phrase] = {}
    for phrases in uses.values():
        title = Counter(phrase.text for phrase in phrases).most_common(1)[0][0]
        subject = Subject(title, True, {p.number: p.span for p in reversed(phrases)})
        longer = _longer_form(title, phrases[0], first_uses, has_person)
        if longer and not _joins_two_names(longer.title, uses):
            longer.absorb(subject)
            longer.short_forms.append(title)
        elif _is_name(title, phrases, is_brief=len(sentences) <= 5):
            first_uses[subject] = phrases[0]
    yield from first_uses


def _is_name(title: str, uses: list[Phrase], is_brief: bool) -> bool:
    if len(uses) > 1 and all(use.after.isdigit() and len(use.after) < 4 for use in uses):
        return False  # "State Route 99" and "State Route 41" are not one State Route.
    if " " in title:
        opens_only = all(not use.before for use in uses) and len(uses) == 1 and not is_brief
        is_placeholder = title.isupper() and not any(map(str.isdigit, title))
        return not is_placeholder and not (opens_only and is_common_word(title.split()[0]))
    is_word = title.istitle() or (title.isupper() and len(title) > 3)
    if (
        not re.search(r"\w\w", title)
        or title.lower() in VAGUE
        or (is_word and is_common_word(title))
    ):
        return False
    if all(use.before in ("", ".", ":") for use in uses) and title.istitle():
        # With no capital in mid-sentence to go by, it must at least act like a subject.
        return all(ends_noun_phrase(use.after) or use.after.endswith("s") for use in uses) and (
            not any(use.after in DETERMINERS or use.after == "," for use in uses)
        )
    alone = sum(ends_noun_phrase(use.after) for use in uses)
    return not ADJECTIVE.search(title) or alone * 2 > len(uses)


def _longer_form(
    short: str, use: Phrase, first_uses: dict[Subject, Phrase], has_person: bool
) -> Subject | None:
    """The one name introduced earlier that `short` abbreviates."""
    longer = []
    for name, first in first_uses.items():
        same_article = (first.before == "the") == (use.before == "the")
        is_given = has_person and first.before != "the" and _is_given_name(short, name.title)
        is_initials = short.isupper() and is_acronym_of(short, name.title)
        if is_initials or (same_article and (is_given or is_short_for(short, name.title))):
            longer.append(name)
    return longer[0] if len(longer) == 1 else None


def _joins_two_names(title: str, uses: Mapping[str, list[Phrase]]) -> bool:
    """In a text that often says Apache, and often Kafka, neither is short for Apache Kafka."""
    return all(len(uses.get(subject_key(word), ())) >= _OFTEN for word in title.split())


def _is_given_name(short: str, title: str) -> bool:
    words = title.split()
    is_personal = all(word.istitle() and not is_common_word(word) for word in words)
    return len(words) == 2 and short == words[0] and is_personal
