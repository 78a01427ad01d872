"""Writing a file so that a full disk or a kill leaves the old content or the new."""

import os
from contextlib import suppress
from pathlib import Path


def replace_file(file: Path, *parts: bytes) -> None:
    draft = file.with_name(f".wikigate-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as opened:
            opened.writelines(parts)
        with suppress(FileNotFoundError):
            draft.chmod(file.stat().st_mode)
        draft.replace(file)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
