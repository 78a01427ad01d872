"""What the rules look up in a whole source, worked out once however many claims cite it."""

import re
import threading
from collections import defaultdict, deque
from collections.abc import Sequence
from functools import cached_property

from wikigate.checks.claims.words import content_words
from wikigate.sources.evidence import unescaped

_MARKER = re.compile(r"@(?:source|page|slide|sheet|time)(?: |$)")


class Source:
    def __init__(self, lines: tuple[str, ...]) -> None:
        self.lines = lines

    def is_citable(self, number: int) -> bool:
        return 1 <= number <= len(self.lines) and not _MARKER.match(self.lines[number - 1])

    def text(self, number: int) -> str:
        return unescaped(self.lines[number - 1]) if self.is_citable(number) else ""

    @cached_property
    def lines_with(self) -> dict[str, list[int]]:
        """The numbers of the lines that hold each content word."""
        found = defaultdict(list)
        for number in range(1, len(self.lines) + 1):
            for word in content_words(self.text(number)):
                found[word].append(number)
        return dict(found)


_recent: deque[Source] = deque(maxlen=8)
_recent_lock = threading.Lock()


def source_of(lines: Sequence[str]) -> Source:
    """The same tuple is recognised at once; a list may have changed, so it is compared."""
    frozen = tuple(lines)
    with _recent_lock:
        source = next((known for known in _recent if known.lines is frozen), None)
        source = source or next((known for known in _recent if known.lines == frozen), None)
        if source is None:
            source = Source(frozen)
        else:
            _recent.remove(source)
            source.lines = frozen
        _recent.appendleft(source)
        return source
