"""Answers without a model, in the wiki's own sentences."""

import re
from collections.abc import Sequence

from wikigate.reading.answering.drafts import Drafted, Reply
from wikigate.reading.answering.relevance import Candidate, candidates
from wikigate.reading.opening.library import OpenWiki

_PARTS = re.compile(
    r"(?<=[?？])\s*|,? and (?=(?:wh(?:at|o|en|ere|ich|y)|how) (?:\w+ ){2})", re.IGNORECASE
)
_NEARLY_AS_GOOD = 0.9
_MOST_SENTENCES = 3
_MOST_PARTS = 8


def extract_answer(wikis: Sequence[OpenWiki], question: str, embeddings: str | None) -> Reply:
    """A question of several parts is answered part by part."""
    reply = Reply()
    for part in _PARTS.split(question, _MOST_PARTS - 1):
        if any(map(str.isalnum, part)):
            chosen = _chosen(candidates(wikis, part, embeddings))
            reply.sentences += [Drafted(c.statement.text, (c.statement,)) for c in chosen]
            reply.not_covered += [] if chosen else [part]
    return reply


def _chosen(found: list[Candidate]) -> list[Candidate]:
    chosen: list[Candidate] = []
    for candidate in found:
        statement = candidate.statement
        if len(chosen) == _MOST_SENTENCES or candidate.score < found[0].score * _NEARLY_AS_GOOD:
            break
        is_repeat = any(
            statement.text == other.statement.text
            or (statement.cited_lines and statement.cited_lines <= other.statement.cited_lines)
            for other in chosen
        )
        if candidate.is_fit and not is_repeat and not statement.is_instruction:
            chosen.append(candidate)
    return chosen
