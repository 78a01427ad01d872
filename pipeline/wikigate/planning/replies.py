"""Finished model calls, kept until their source is done so that a failed run resumes."""

import json
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from wikigate.wiki.layout import short_hash

_KEPT_SECONDS = 7 * 24 * 3600


class Replies:
    """Only a cache: whatever goes wrong with it, the call is made again."""

    def __init__(self, *identity: object) -> None:
        self._folder = user_cache_path("wikigate") / "replies" / short_hash(*identity, length=24)

    def recall(self, request: object) -> Any:
        file = self._folder / short_hash(request, length=32)
        with suppress(OSError, ValueError, RecursionError):
            if time.time() - file.stat().st_mtime < _KEPT_SECONDS:
                return json.loads(file.read_bytes())
        return None

    def keep(self, request: object, reply: object) -> None:
        with suppress(OSError):
            _clear_expired(self._folder.parent)
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            (self._folder / short_hash(request, length=32)).write_text(json.dumps(reply))

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


@cache
def _clear_expired(replies: Path) -> None:
    """Once in a process. A dry run's replies would otherwise quote its source for ever."""
    for folder in replies.glob("*"):
        if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
