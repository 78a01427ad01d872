"""Which parts of a source no claim draws on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wikigate.changes.plan import CheckedPlan
from wikigate.checks.claims import addresses_model, content_words
from wikigate.sources.evidence import Evidence

_LEAST_WORDS = 4
_FIGURE_OR_NAME = re.compile(r"\d|\s[^\W\d_a-z]")


@dataclass(frozen=True)
class Coverage:
    """Over the lines that say something: headings, fragments and repeats do not count."""

    lines: int
    unused: list[int]

    @property
    def share(self) -> float:
        return 1 - len(self.unused) / self.lines if self.lines else 1


def coverage_of(plan: CheckedPlan, evidence: Evidence, numbers: Iterable[int]) -> Coverage:
    cited = {evidence.text(n) for _, c in plan.claims() if c.is_written for n in c.lines}
    telling = {
        text: number
        for number in reversed(list(numbers))
        if evidence.is_citable(number) and not (text := evidence.text(number)).startswith("#")
        if text in cited or (_says_something(text) and not addresses_model(text))
    }
    return Coverage(len(telling), sorted(n for text, n in telling.items() if text not in cited))


def _says_something(text: str) -> bool:
    words = len(content_words(text))
    return words >= _LEAST_WORDS or (words > 1 and has_specifics(text))


def has_specifics(text: str) -> bool:
    """A figure or a name, which is what readers come back to look up."""
    return bool(_FIGURE_OR_NAME.search(text))
