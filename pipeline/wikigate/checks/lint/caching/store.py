"""Plain values on disk. Whatever is absent, damaged or from other code is worked out again.

Each kind is one file that is read whole, which is several times quicker than rows of a database.
"""

import marshal
import sys
import zlib
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from wikigate.checks.lint.saving import replace_file
from wikigate.wiki.layout import short_hash
from wikigate.wiki.snapshot import FolderSnapshot

_LIBRARIES = ("pyromark", "yaml", "Stemmer")
_RULE_FOLDERS = ("checks", "contract", "sources", "wiki")


@cache
def code_stamp(folders: tuple[str, ...], libraries: tuple[str, ...]) -> str:
    """Changes with any edit to these folders of wikigate or to the libraries, released or not."""
    package = FolderSnapshot(Path(__file__).parents[3])
    files = (item for folder in folders for item in package.files(folder).items())
    specs = filter(None, map(find_spec, libraries))
    installed = (Path(spec.origin).stat().st_ctime_ns for spec in specs if spec.origin)
    code = sorted(item for item in files if "__pycache__" not in item[0])
    return short_hash(sys.version, code, *installed, length=32)


class Store:
    def __init__(self, name: str) -> None:
        self._stem = user_cache_path("wikigate") / f"lint-{short_hash(name, length=16)}"

    def load(self, kind: str, key: object) -> Any:
        """None unless it was saved under the same key."""
        try:
            with self._stem.with_suffix(f".{kind}").open("rb") as file:
                seal, data = file.readline(), file.read()
        except OSError:
            return None
        return marshal.loads(data) if seal == _seal(key, data) else None

    def save(self, kind: str, key: object, value: Any) -> None:
        data = marshal.dumps(value)
        with suppress(OSError):
            self._stem.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            replace_file(self._stem.with_suffix(f".{kind}"), _seal(key, data), data)


def _seal(key: object, data: bytes) -> bytes:
    code = code_stamp(_RULE_FOLDERS, _LIBRARIES)
    return f"{short_hash(code, key, zlib.crc32(data), length=32)}\n".encode()
