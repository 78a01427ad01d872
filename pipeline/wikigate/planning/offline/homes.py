"""Gives each sentence to the one subject that it is about, if it can stand outside its source."""

import math
import re
from collections import Counter, defaultdict
from enum import IntEnum

from wikigate.checks.claims.words import is_unspaced
from wikigate.planning.offline.phrases import Subject, ends_noun_phrase
from wikigate.planning.offline.sentences import Sentence
from wikigate.wiki.subjects import legal_form, subject_key

# A source of this many sentences or fewer has no passing mentions.
BRIEF = 5
_OPENING = re.compile(r"(?:[^,]{1,40}, )?(?P<article>(?:an?|the|each|every) )?[\"“`]*", re.I)
_CLAUSE_OPENING = re.compile(r"(?:[,;:]|\b(?:that|when|because|while|after|if|but)) $")
_NEXT_WORDS = re.compile(r" ([^\W\d_][\w-]*)(?: (\w+))?")
_AUXILIARY = re.compile(r"is|are|was|were|ha(?:s|ve|d)|can|may|must|will|shall|should")
_DEFINES = re.compile(
    r"[\"”]?(?: \([^()]*\))?(?:,? (?:(?:is|was|are|were) (?:an?|the|one)"
    r"|(?:shall )?means?|refers to) |, (?:an?|the) |是)"
)


class Role(IntEnum):
    """Northwind in "Northwind Bank", "a Northwind van", "paid Northwind" and "Northwind paid"."""

    PART_OF_A_NAME = 0
    MODIFIER = 1
    MENTION = 2
    TOPIC = 3
    DEFINED = 4


def role_of(subject: Subject, sentence: Sentence) -> Role:
    if sentence.number not in subject.mentions:
        return Role.PART_OF_A_NAME
    start, end = subject.mentions[sentence.number]
    before, name, after = sentence.text[:start], sentence.text[start:end], sentence.text[end:]
    opening = _OPENING.fullmatch(before)
    following = None if is_unspaced(name) else _NEXT_WORDS.match(after)
    word, then = following.groups("") if following else (".", "")
    runs_on = word[0].isupper() and not legal_form(f"{name} {word}")
    if runs_on or before.endswith(("/", "-", "@")) or re.match(r"[-/.][A-Za-z]", after):
        return Role.PART_OF_A_NAME
    if opening and "," not in before and _DEFINES.match(after):
        return Role.DEFINED
    if word.islower() and not ends_noun_phrase(word) and not word.endswith("ly"):
        # The next word is the subject's verb, or else a noun that the subject only describes.
        has_a_verb = opening or _CLAUSE_OPENING.search(before)
        is_noun = opening and opening["article"] and not word.endswith("s")
        if not has_a_verb or _AUXILIARY.fullmatch(then) or (is_noun and then.endswith(("s", "of"))):
            return Role.MODIFIER
    return Role.TOPIC if opening else Role.MENTION


def homes_of(
    sentences: list[Sentence], subjects: list[Subject], title: str, most: int
) -> dict[int, Subject]:
    """By line number. The weakest subject gives way until all have earned a page."""
    is_brief, numbered = len(sentences) <= BRIEF, {s.number: s for s in sentences}
    main = next((s for s in subjects if subject_key(s.title) == subject_key(title)), None)
    weights: dict[int, dict[Subject, float]] = defaultdict(dict)
    # These have a page for one sentence; any other subject needs two.
    assured = {s for s in subjects if is_brief or s.settled}
    standing = {*assured, main} if main else set(assured)
    for subject in subjects:
        roles = {number: role_of(subject, numbered[number]) for number in subject.mentions}
        for number, role in roles.items():
            if role >= _least_role(subject, numbered[number], is_brief or subject is main):
                weights[number][subject] = _weight(subject, numbered[number], role, title)
        if Role.DEFINED in roles.values():
            assured.add(subject)
        if subject in assured or _is_dwelt_on(subject, list(roles.values())):
            standing.add(subject)
    while True:
        homes = _assigned(sentences, weights, standing, main)
        counts = Counter(homes.values())
        thin = [s for s, count in counts.items() if count < 2 and s not in assured]
        if not thin and len(counts) <= most:
            return homes
        standing.remove(min(thin or counts, key=lambda s: (counts[s], len(s.mentions))))


def _least_role(subject: Subject, sentence: Sentence, is_focus: bool) -> Role:
    if is_focus:
        return Role.MODIFIER
    if sentence.needs_its_document:
        return Role.DEFINED
    name = sentence.text[slice(*subject.mentions[sentence.number])]
    # One ordinary word turns up in sentences on anything.
    return Role.TOPIC if name.islower() and " " not in name else Role.MENTION


def _is_dwelt_on(subject: Subject, roles: list[Role]) -> bool:
    topics, mentions = (
        sum(role >= least for role in roles) for least in (Role.TOPIC, Role.MENTION)
    )
    if subject.is_name or is_unspaced(subject.title):
        return mentions >= 3 or (mentions == 2 and topics > 0)
    return mentions >= 2 and topics >= (1 if " " in subject.title else 3)


def _weight(subject: Subject, sentence: Sentence, role: Role, title: str) -> float:
    """How much a sentence is about a subject that it mentions."""
    start, key = subject.mentions[sentence.number].start, subject_key(subject.title)
    return (
        (3 if role >= Role.TOPIC else 2 * max(0, 1 - start / 60))
        + 5 * (role is Role.DEFINED)
        + 1.5 * subject.is_name
        + (subject.page is not None)
        + (key in subject_key(sentence.section) or key in subject_key(title))
        + 0.7 * (" " in subject.title)
        + 0.5 * math.log(len(subject.mentions))
    )


def _assigned(
    sentences: list[Sentence],
    weights: dict[int, dict[Subject, float]],
    standing: set[Subject],
    main: Subject | None,
) -> dict[int, Subject]:
    homes: dict[int, Subject] = {}
    for sentence in sentences:
        own = weights[sentence.number]
        home = max(filter(standing.__contains__, own), key=own.__getitem__, default=None)
        if sentence.leans_back and (len(sentences) > BRIEF or sentence.number - 1 in homes):
            home = homes.get(sentence.number - 1)
        if home is None and main in standing and not sentence.needs_its_document:
            home = main
        if home:
            homes[sentence.number] = home
    return homes
