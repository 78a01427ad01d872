"""Running a reader in a process of its own, where no count can bound its memory or time.

`multiprocessing` would either fork our threads or run the caller's main module again.
"""

import math
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from wikigate.errors import RefusedError
from wikigate.settings.credentials import environment_for_children
from wikigate.sources.guards import limits

_Item = TypeVar("_Item")
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_STOPPED = "its reader stopped unexpectedly. Try again, and reinstall wikigate if it recurs."


def confined(
    work: Callable[..., Iterator[_Item]], *arguments: object, memory: int | None = None
) -> Iterator[_Item]:
    """What `work(*arguments)` yields or raises. Each item has the time limit to itself."""
    memory, seconds = memory or limits.MEMORY_BYTES, limits.STEP_SECONDS
    # Isolated, so that no module is imported from the wiki's own folder.
    command = [sys.executable, "-I", "-c", _PROGRAM, *sys.path]
    # numpy, which markitdown loads, would otherwise reserve memory for every core.
    environment = environment_for_children() | {"OPENBLAS_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
    ) as child:
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                pickle.dump((work, arguments, memory, seconds), child.stdin)
            while not isinstance(item := pickle.load(child.stdout), Exception):
                yield item
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            child.stdout.close()
            # A cap ends it by a signal; an exit status is some other failure.
            item = MemoryError() if child.wait() < 0 else RefusedError(_STOPPED)
        finally:
            child.kill()
    if isinstance(item, MemoryError):
        raise RefusedError(
            f"it could not be read within the limits of {memory:,} bytes of memory and "
            f"{seconds} seconds for a page or file. Split it, or export it again."
        )
    if not isinstance(item, StopIteration):
        raise item


def serve() -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints stays out of the results.
    work, arguments, memory, seconds = pickle.load(sys.stdin.buffer)
    _cap("RLIMIT_CORE", 0)
    _cap("RLIMIT_DATA", memory)
    items: Iterator[Any] = work(*arguments)
    try:
        while True:
            _cap("RLIMIT_CPU", math.ceil(time.process_time()) + seconds)
            pickle.dump(next(items), results)
            results.flush()
    except Exception as error:
        end = error.with_traceback(None)  # Its frames hold the memory that ran out.
    pickle.dump(end, results)
    results.flush()


def _cap(name: str, amount: int) -> None:
    if sys.platform != "win32":
        import resource

        kind = getattr(resource, name)
        with suppress(ValueError):  # The system's own limit is lower.
            resource.setrlimit(kind, (amount, resource.getrlimit(kind)[1]))
