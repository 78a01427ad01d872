"""Lets tests see the adapter's waits without sitting through them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from wikigate.forges.github import pacing


@contextmanager
def skip_waiting() -> Iterator[list[float]]:
    """Yields the waits asked for, in seconds. The adapter's clock moves only by those."""
    waits: list[float] = []
    start = time.time()
    clock = SimpleNamespace(
        sleep=waits.append, monotonic=lambda: sum(waits), time=lambda: start + sum(waits)
    )
    pacing.recent_turns.cache_clear()
    try:
        with patch.object(pacing, "time", clock):
            yield waits
    finally:
        pacing.recent_turns.cache_clear()
