"""All the waiting that the GitHub adapter does: staying under a rate, and backing off."""

import logging
import time
from collections import deque
from functools import cache

ATTEMPTS = 4

# Limits are (calls, seconds). GitHub advises 6 pushes a minute, and refuses more than
# 80 writes a minute or 500 an hour.
Limits = tuple[tuple[int, int], ...]
PUSHES: Limits = ((6, 60),)
WRITES: Limits = ((75, 60), (480, 3600))

_log = logging.getLogger(__name__)


def wait(seconds: float, reason: str) -> None:
    if seconds > 0:
        # A long silence looks like a hang.
        level = logging.WARNING if seconds >= 5 else logging.INFO
        _log.log(level, "Waiting %.0f s: %s.", seconds, reason)
        time.sleep(seconds)


def back_off(attempt: int) -> None:
    """Wait before a numbered attempt; attempt 0 goes at once."""
    if attempt:
        wait(2 ** (attempt - 1), "GitHub did not answer properly")


def seconds_until(epoch: float) -> float:
    return epoch - time.time()


def take_turn(url: str, limits: Limits) -> None:
    """Wait until one more call to `url` fits every limit. Calls within the limits never wait."""
    turns = recent_turns(url, limits)
    for calls, seconds in limits:
        if len(turns) >= calls:
            wait(turns[-calls] + seconds - time.monotonic(), "keeping to GitHub's advised rate")
    turns.append(time.monotonic())


@cache
def recent_turns(url: str, limits: Limits) -> deque[float]:
    """One history per process, however many clients it makes."""
    return deque(maxlen=max(calls for calls, _ in limits))
