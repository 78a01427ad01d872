"""Formatted runs of text in word processors and slides, joined into what a person reads."""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import groupby

from wikigate.sources import document as notes
from wikigate.sources.document import Document
from wikigate.sources.lettering.characters import subscript, superscript


class Look(Enum):
    PLAIN = auto()
    RAISED = auto()
    LOWERED = auto()
    HIDDEN = auto()
    STRUCK = auto()


Run = tuple[str, Look]


def join_runs(runs: Iterable[Run], document: Document) -> str:
    pieces = []
    for look, group in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        text = "".join(text for text, _ in group)
        if look is Look.PLAIN or text.isspace():
            pieces.append(text)
        elif look is Look.RAISED:
            pieces.append(superscript(text))
        elif look is Look.LOWERED:
            pieces.append(subscript(text))
        else:
            document.leave_out(notes.HIDDEN if look is Look.HIDDEN else notes.STRUCK)
    return "".join(pieces)
