"""Bytes to text."""

from wikigate.errors import RefusedError

_MERE_GUESS = 0.05


def decode(data: bytes) -> str:
    """Text with no byte order mark and with `\\n` line ends. Refuses binary or ambiguous data."""
    import chardet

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
