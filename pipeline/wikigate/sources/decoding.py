"""Bytes to text."""

from wikigate.errors import RefusedError


def decode(data: bytes) -> str:
    """Text with no byte order mark and with `\\n` line ends. Refuses binary data."""
    import chardet

    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise RefusedError("it is not text. Save it as UTF-8 text, or export it as PDF.")
    text = data.decode(encoding, errors="replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
