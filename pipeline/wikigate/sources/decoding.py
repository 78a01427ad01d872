"""Bytes to text."""

import re

from wikigate.errors import RefusedError

_MERE_GUESS = 0.05
# No part of the text, and enough of them make a log look like binary data.
_TERMINAL_COLOUR = re.compile(rb"\x1b\[\d[\d;]*m")


def decode(data: bytes) -> str:
    """Text with no byte order mark and with `\\n` line ends. Refuses binary or ambiguous data."""
    import chardet

    data = _TERMINAL_COLOUR.sub(b"", data)
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
    )
    if found["encoding"] is None:
        raise RefusedError("it is not text. Save it as UTF-8 text, or export it as PDF.")
    text = data.decode(found["encoding"], errors="replace")
    if found["confidence"] < _MERE_GUESS and text != data.decode("cp1252", errors="replace"):
        raise RefusedError(
            f"its encoding is ambiguous: it reads differently as {found['encoding']} and as "
            "Windows-1252. Save it as UTF-8."
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
