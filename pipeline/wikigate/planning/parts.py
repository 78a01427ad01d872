"""Splits a long source into parts that a model can read whole."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from wikigate.planning.meter import estimate_tokens
from wikigate.planning.model import TooLongError
from wikigate.sources.evidence import Evidence

PART_TOKENS = 5_500
_LINE_NUMBER_TOKENS = 2
_HALVINGS = 2
_LAST_ATTEMPTS = 3

Item = TypeVar("Item")
Result = TypeVar("Result")


def split_into_parts(evidence: Evidence, numbers: Sequence[int], limit: int) -> list[list[int]]:
    """Parts of about equal size, which begin at a heading where one is near."""
    sizes = [estimate_tokens(evidence.text(number)) + _LINE_NUMBER_TOKENS for number in numbers]
    total = sum(sizes)
    target = total / -(-total // limit) if total > limit else float("inf")
    parts: list[list[int]] = [[]]
    used = 0
    for number, size in zip(numbers, sizes, strict=True):
        at_heading = evidence.text(number).startswith("#") and used >= 0.9 * target
        if parts[-1] and (at_heading or used + size > min(limit, 1.15 * target)):
            parts.append([])
            used = 0
        parts[-1].append(number)
        used += size
    return parts


def halving(
    ask: Callable[[Sequence[Item]], Result], items: Sequence[Item], tries: int = _HALVINGS
) -> list[Result]:
    """Asks about all the items at once or, if that is too long, about each half."""
    if not tries or len(items) < 2:
        # A small model that ran on at this size seldom does so every time.
        for _ in range(_LAST_ATTEMPTS - 1):
            with suppress(TooLongError):
                return [ask(items)]
        return [ask(items)]
    with suppress(TooLongError):
        return [ask(items)]
    middle = len(items) // 2
    return halving(ask, items[:middle], tries - 1) + halving(ask, items[middle:], tries - 1)
