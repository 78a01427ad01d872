"""Words joined into spans, with their superscripts, and without what is struck out."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise

from wikigate.sources.document import Document
from wikigate.sources.layout.page import Rule, Span
from wikigate.sources.lettering.runs import Look, Run, join_runs
from wikigate.sources.readers.pdf.words import Pen, Word

_WIDEST_SPACE = 0.85
_WIDEST_STRETCH = 10
_LEADER = re.compile(r" ?(?:\. ?){5,}")
# TeX draws an accent and its letter as two glyphs.
_ACCENTS = dict(zip("´¨ˆ˜¸ˇ˚", "\u0301\u0308\u0302\u0303\u0327\u030c\u030a", strict=True))
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([aceinouzAEIOUı])")


def spans_of(
    words: list[Word], horizontal: list[Rule], vertical: list[Rule], document: Document
) -> list[Span]:
    spans: list[Span] = []
    for group in _groups(words, vertical):
        pen = group[0].pen
        left, right = min(word.left for word in group), max(word.right for word in group)
        if any(word.pen is not pen for word in group):
            pen = _main_pen(group)
        strikes = [
            rule
            for rule in _between(
                horizontal, pen.baseline - 0.45 * pen.size, pen.baseline - 0.15 * pen.size
            )
            if left - pen.size < rule.start and rule.end < right + pen.size
        ]
        text = " ".join(join_runs(_runs(group, pen, strikes), document).split())
        if text:
            is_bold = all(word.pen.is_bold for word in group)
            text = _LEADER.sub(" | ", _ACCENTED.sub(_with_accent, text))
            spans.append(Span(text, left, right, pen.baseline, pen.size, len(spans), is_bold))
    return spans


def _with_accent(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])


def _between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules and rules[bisect_left(rules, (low,)) : bisect_left(rules, (high,))]


def _groups(words: list[Word], vertical: list[Rule]) -> Iterator[list[Word]]:
    group: list[Word] = []
    for _, drawn_together in groupby(words, key=lambda word: word.pen.identity):
        first, *others = drawn_together
        is_justified = _is_justified([first, *others])
        for word in (first, *others):
            widest = _WIDEST_STRETCH if is_justified and word is not first else _WIDEST_SPACE
            if group and not _adjoins(group[-1], word, widest, vertical):
                yield group
                group = []
            group.append(word)
    if group:
        yield group


def _is_justified(words: list[Word]) -> bool:
    """Typed spaces of one width, however wide, are not the gaps between cells."""
    gaps = [b.left - a.right for a, b in pairwise(words)]
    return (
        bool(gaps)
        and not words[0].pen.is_monospaced
        and all(word.follows_typed_space for word in words[1:])
        and max(gaps) - min(gaps) < 0.25 * words[0].pen.size
    )


def _adjoins(before: Word, word: Word, widest: float, vertical: list[Rule]) -> bool:
    size, baseline = max(word.pen.size, before.pen.size), word.pen.baseline
    # Measured both ways, for scripts that run from right to left.
    gap = max(word.left - before.right, before.left - word.right)
    if gap > widest * size or abs(baseline - before.pen.baseline) > 0.62 * size:
        return False
    return not vertical or not any(
        rule.start < baseline - size / 3 < rule.end
        for rule in _between(vertical, before.right - 0.5, word.left + 0.5)
    )


def _main_pen(group: list[Word]) -> Pen:
    """The largest type, unless it is only an ornament such as a drop capital."""
    usual = max(group, key=lambda word: len(word.text)).pen
    return max((w.pen for w in group if w.pen.size < 1.9 * usual.size), key=lambda pen: pen.size)


def _runs(group: list[Word], main: Pen, strikes: list[Rule]) -> Iterator[Run]:
    if not strikes and all(word.pen is main for word in group):
        yield " ".join([word.text for word in group]), Look.PLAIN
        return
    right, previous = group[0].left, Look.PLAIN
    for word in group:
        rise = (main.baseline - word.pen.baseline) / main.size
        look = Look.PLAIN
        middle = (word.left + word.right) / 2
        if abs(rise) < 0.1 and any(rule.start < middle < rule.end for rule in strikes):
            look = Look.STRUCK
        elif (
            rise > (0.15 if word.pen.size < 0.92 * main.size else 0.28)
            and word.pen.size <= main.size
        ):
            look = Look.RAISED
        elif rise < -0.07 and word.pen.size < 0.92 * main.size:
            look = Look.LOWERED
        if word.follows_space or word.left - right > 0.17 * main.size:
            yield " ", look if look is previous else Look.PLAIN
        yield word.text, look
        right, previous = word.right, look
