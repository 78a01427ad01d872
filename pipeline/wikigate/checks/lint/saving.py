"""Writing a file so that a full disk or a kill leaves the old content or the new."""

import os
from contextlib import suppress
from pathlib import Path
from threading import get_ident


def replace_file(file: Path, *parts: bytes) -> None:
    draft = file.with_name(f".wikigate-{os.getpid()}-{get_ident()}.new")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as opened:
            opened.writelines(parts)
        with suppress(FileNotFoundError):
            draft.chmod(file.stat().st_mode)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
