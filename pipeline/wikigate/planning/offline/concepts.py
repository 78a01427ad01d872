"""Noun phrases that recur often enough to be subjects."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from wikigate.checks.claims.common_words import is_common_word
from wikigate.checks.claims.words import STOP_WORDS
from wikigate.planning.offline.phrases import (
    DETERMINERS,
    VAGUE,
    Phrase,
    Subject,
    ends_noun_phrase,
    phrase_at,
)
from wikigate.wiki.subjects import subject_key

_NOT_A_NOUN = re.compile(r"\w{2}(?:[^e]ed|ly|ous|ive|able|ible|ful|ical|ional|est)$")


def _is_plain(word: str) -> bool:
    is_word = re.fullmatch(r"[a-z]{3,}(?:-[a-z]+)?", word) is not None
    return is_word and word not in STOP_WORDS and not word.endswith("ly")


def _noun_phrases(number: int, tokens: list[re.Match[str]], lower: set[str]) -> Iterator[Phrase]:
    """Every run of up to three ordinary words that could end in a noun."""
    words = [token[0] for token in tokens]
    if words and words[0].istitle() and (words[0].lower() in lower or is_common_word(words[0])):
        words[0] = words[0].lower()
    for start in range(len(words)):
        for end in range(start + 1, min(start + 3, len(words)) + 1):
            if not _is_plain(words[end - 1]):
                break
            if not _NOT_A_NOUN.search(words[end - 1]):
                yield phrase_at(number, tokens, start, end)


def find_concepts(
    sentences: Mapping[int, str], tokens: dict[int, list[re.Match[str]]]
) -> Iterator[Subject]:
    lower = {token[0] for line in tokens.values() for token in line if token[0].islower()}
    uses: dict[str, list[Phrase]] = defaultdict(list)
    for number, line in tokens.items():
        for phrase in _noun_phrases(number, line, lower):
            uses[subject_key(phrase.text)].append(phrase)
    endings: dict[tuple[int, int], Phrase] = {}
    for phrase in sorted((p for ps in uses.values() for p in ps), key=lambda p: len(p.text)):
        if VAGUE.isdisjoint(re.split("[ -]", phrase.text.lower())):
            endings[phrase.number, phrase.span.end] = phrase
    for phrases in uses.values():
        if not _is_concept(phrases, len(sentences)):
            continue
        title = min((phrase.text.lower() for phrase in phrases), key=len)
        first = phrases[0]
        full = endings.get((first.number, first.span.end), first)
        # "A master services agreement" is "the agreement" from then on.
        is_introduced = re.search(r"\b[Aa]n? (?:\S+-\S+ )?$", sentences[first.number][: full.start])
        if is_introduced and all(phrase.before in ("the", "this") for phrase in phrases[1:]):
            title = full.text.lower()
        # "File" or "Change" means something else in the next source.
        if " " in title or not is_common_word(title):
            mentions = {phrase.number: phrase.span for phrase in reversed(phrases)}
            yield Subject(title.capitalize(), False, mentions)


def _is_concept(uses: list[Phrase], sentence_count: int) -> bool:
    words = uses[0].text.lower().split()
    lines = len({use.number for use in uses})
    vague = not VAGUE.isdisjoint({words[0], words[0].removesuffix("s"), words[0][:-3] + "y"})
    if lines < 2 or vague or words[0].endswith("ed") or uses[0].after == "than":
        return False
    opens = sum(use.before in DETERMINERS or use.before in ("", "of") for use in uses)
    closes = sum(ends_noun_phrase(use.after) and use.after not in DETERMINERS for use in uses)
    acts_as_verb = sum(
        use.after in DETERMINERS or use.after.isdigit() or use.before in ("to", "may", "can")
        for use in uses
    )
    if not opens or closes * 2 < len(uses) or acts_as_verb * 3 > len(uses):
        return False
    if len(words) > 1:
        return lines >= 2 + sentence_count // 50
    is_topic = any(use.start <= 5 for use in uses)
    return (
        is_topic
        and opens >= 2
        and lines >= 3 + sentence_count // (12 if is_common_word(words[0]) else 40)
    )
