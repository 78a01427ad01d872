"""The rules for model text that cites nothing: titles, headings, descriptions and questions."""

from collections.abc import Sequence
from typing import Literal

from wikigate.checks.claims.instructions import addresses_model
from wikigate.checks.claims.source import source_of
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import content_words

LabelKind = Literal["title", "heading", "description", "question"]


def check_label(text: str, lines: Sequence[str], kind: LabelKind) -> ClaimCheck:
    if addresses_model(text):
        return reject("This is an instruction to a model")
    words = content_words(text)
    missing = sorted(word for word in words if word not in source_of(lines).lines_with)
    if figures := list(filter(str.isdigit, missing)):
        return reject(f"{figures[0]} is not in the source")
    if kind == "title" and len(missing) * 2 > len(words):
        return doubt("The title's words are mostly not in the source")
    return ClaimCheck("supported")
