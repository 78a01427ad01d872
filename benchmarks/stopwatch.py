"""The CPU time and peak memory of one whole process."""

import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a bare interpreter stands in between.
_PARENT = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{usage.ru_utime + usage.ru_stime} {usage.ru_maxrss / 1024}", file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Spent(NamedTuple):
    seconds: float
    megabytes: float


def timed(command: Sequence[object], **settings: str) -> tuple[Spent, str]:
    """Also gives what the command printed. One that fails ends the benchmark."""
    done = subprocess.run(
        [sys.executable, "-IS", "-c", _PARENT, *map(str, command)],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}")
    return Spent(*map(float, done.stderr.split()[-2:])), done.stdout


def best(runs: Iterable[Spent]) -> Spent:
    """The least time, since other work only ever adds to it, and the most memory."""
    seconds, megabytes = zip(*runs, strict=True)
    return Spent(min(seconds), max(megabytes))
