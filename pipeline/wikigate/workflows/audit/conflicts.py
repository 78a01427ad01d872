"""Statements that disagree, and those that a newer source has overtaken."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

from wikigate.changes.observations import Observation
from wikigate.checks.claims import compare_claims
from wikigate.checks.claims.common_words import is_common_word
from wikigate.workflows.audit.passages import Statement

_CLOSEST = 4
_ASKED_PER_STATEMENT = 1
_LEAST_OVERLAP = 0.5
_LEAST_LIKENESS = 0.3
# A word that this many statements share says little about any two of them.
_COMMON = 100
_OPENING_NAME = re.compile(r"(?:The )?([A-Z][\w-]+(?: [A-Z\d][\w-]*)*)")


def conflicts(
    own: list[Statement], others: list[Statement], is_subject: bool
) -> Iterator[tuple[Observation, float]]:
    """Each with how likely it is: 1 where the rules are sure, and less where a model must say."""
    vocabulary = {word for statement in own for word in statement.stems}
    having = defaultdict(list)
    for statement in [*own, *others]:
        for word in vocabulary.intersection(statement.stems):
            having[word].append(statement)
    for statement in (found for found in own if not found.is_superseded):
        words, lists = statement.words, (having[word] for word in statement.stems)
        shared = Counter(chain.from_iterable(found for found in lists if len(found) <= _COMMON))
        del shared[statement]
        likeness = {
            other: len(words.intersection(other.stems)) / len(words.union(other.stems))
            for other, count in shared.most_common(_COMMON)
            if count >= _LEAST_OVERLAP * min(len(words), len(other.stems))
        }
        asked = 0
        for other in sorted(likeness, key=lambda other: -likeness[other])[:_CLOSEST]:
            if not (other.is_superseded or _share_subject(statement, other, is_subject)):
                continue
            relation = compare_claims(statement.text, other.text)
            if other.is_superseded:
                if relation == "repeats" and is_subject:
                    message = "A reviewer set this aside on another page, and it still stands here."
                    passages = statement.passage, other.passage
                    yield Observation(kind="overtaken", message=message, passages=passages), 1
            elif relation == "repeats":
                continue
            elif relation == "contradicts":
                yield _conflict(statement, other), 1
            elif asked < _ASKED_PER_STATEMENT and _is_worth_asking(
                statement, other, likeness[other]
            ):
                asked += 1
                yield _conflict(statement, other), min(likeness[other], 0.99)


def _is_worth_asking(one: Statement, other: Statement, likeness: float) -> bool:
    """What one source says has been read together already."""
    sources = [{cited.evidence for cited in found.citations} for found in (one, other)]
    return likeness >= _LEAST_LIKENESS and sources[0].isdisjoint(sources[1])


def _share_subject(one: Statement, other: Statement, is_subject: bool) -> bool:
    """ "It has 3 cranes" means one thing in one place, and another elsewhere."""
    if is_subject and other.path == one.path and one.section == other.section:
        return True
    names = [*one.names, *other.names]
    openings = (_OPENING_NAME.match(found.text) for found in (one, other))
    names += [o[1] for o in openings if o and (" " in o[1] or not is_common_word(o[1]))]
    return any(name in one.text and name in other.text for name in names)


def _conflict(one: Statement, other: Statement) -> Observation:
    older, newer = sorted((one.passage, other.passage), key=lambda p: (p.date, p.path, p.line))
    if older.date and older.date != newer.date:
        message = f"A source of {newer.date} says otherwise than this one of {older.date}."
        return Observation(kind="overtaken", message=message, passages=(older, newer))
    message = "These conflict, and no page says that they do."
    return Observation(kind="disagreement", message=message, passages=(older, newer))
