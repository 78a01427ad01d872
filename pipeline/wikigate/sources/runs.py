"""Formatted runs of text in word processors and slides, joined into what a person reads."""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import groupby

from wikigate.sources import document as notes
from wikigate.sources.characters import subscript, superscript
from wikigate.sources.document import Document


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


def counter_text(number: int, style: str) -> str:
    """A list counter in the style `1`, `a`, `A`, `i` or `I`."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    if style in "aA":
        return chr(ord(style) + (number - 1) % 26) * ((number - 1) // 26 + 1)
    roman = ""
    for place, letters in zip((1000, 100, 10, 1), ("M??", "CDM", "XLC", "IVX"), strict=True):
        digit, one, five, ten = number // place % 10, letters[0], letters[1], letters[2]
        roman += {4: one + five, 9: one + ten}.get(digit, five * (digit // 5) + one * (digit % 5))
    return roman if style == "I" else roman.lower()
