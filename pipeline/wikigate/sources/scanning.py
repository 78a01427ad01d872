"""The search for secrets in every text that a file holds, shown or not."""

import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from wikigate.errors import RefusedError
from wikigate.settings.credentials import credential_in
from wikigate.sources.extract import extract
from wikigate.sources.guards import limits
from wikigate.sources.guards.refusals import ZIP
from wikigate.sources.lettering.characters import visible
from wikigate.sources.registry import format_of
from wikigate.sources.secrets import find_secrets

_BROKEN = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError)
_DEEPEST = 4
_CHUNK = 4_000_000
_OVERLAP = 30_000
_TAG = re.compile(r"<[^<>]*>")
_BLOCK_END = re.compile(r"</(?:\w+:)?(?:p|h\d?|si|c|td|li|div)>|<(?:\w+:)?(?:br|tab)\b[^<>]*>")
_ESCAPE = re.compile(r"\\(?:[nrt]|par\b|line\b)")
_RTF_CONTROL = re.compile(r"\\[a-z]+-?\d* ?|[{}\r\n]")


def secrets_in_file(path: str, data: bytes) -> list[str]:
    """The kinds of secret anywhere in a file, in the parts that extraction leaves out too."""
    kinds: set[str] = set()
    for text in _text_layers(path, data):
        kinds.update(find_secrets(text))
        if name := credential_in(text.encode(errors="replace")):
            kinds.add(name)
    # Some only show once markup is rendered, or a scan is read.
    with suppress(RefusedError):
        kinds.update(extract(path, data).secrets)
    return sorted(kinds)


def _text_layers(path: str, data: bytes) -> Iterator[str]:
    unpacked = 0
    try:
        for content in _contents(path, data, _DEEPEST):
            unpacked += len(content)
            limits.UNPACKED_BYTES.check(unpacked)
            yield from _readings(content)
            if b"%PDF-" in content[:1024]:
                from wikigate.sources.readers.pdf import all_text

                yield from all_text(content)
    except RefusedError as error:
        raise RefusedError(f"{path}: {error}") from None


def _contents(path: str, data: bytes, depth: int) -> Iterator[bytes]:
    yield data
    for name, content in _parts(path, data) if depth else ():
        yield from _contents(name, content, depth - 1)


def _readings(data: bytes) -> Iterator[str]:
    """Tokens are ASCII, so dropping NUL bytes reads UTF-16 as well as any 8-bit encoding."""
    for start in range(0, len(data), _CHUNK):
        chunk = data[start : start + _CHUNK + _OVERLAP]
        if b"\0" in chunk:
            yield chunk.decode("latin-1")
            yield chunk.replace(b"\0\0", b"\n").replace(b"\0", b"").decode("latin-1")
            continue
        text = chunk.decode("utf-8", "replace")
        yield text
        yield _ESCAPE.sub("\n", unquote(text)).replace("\\_", "_")
        yield visible(html.unescape(_TAG.sub("", _BLOCK_END.sub("\n", text))))[0]
        if data.startswith(b"{\\rtf"):
            yield _RTF_CONTROL.sub("", re.sub(r"\\(?:par|line|cell)\b", " ", text))


def _parts(path: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    if data.startswith(ZIP):
        with suppress(*_BROKEN), zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.UNPACKED_BYTES.check(sum(entry.file_size for entry in archive.infolist()))
            for entry in archive.infolist():
                # An encrypted or broken member must not hide the others.
                with suppress(*_BROKEN):
                    yield entry.filename, archive.open(entry).read(entry.file_size)
    elif b"%PDF-" in data[:1024]:
        for stream in re.finditer(rb"stream\r?\n(.*?)(?:endstream|\Z)", data, re.DOTALL):
            if not re.search(
                rb"/Subtype ?/Image", data[max(0, stream.start() - 300) : stream.start()]
            ):
                with suppress(zlib.error):
                    body = zlib.decompressobj().decompress(stream[1], limits.PART_BYTES.maximum + 1)
                    limits.PART_BYTES.check(len(body))
                    yield "", body
    elif format_of(path).name == "mail":
        from wikigate.sources.readers.messages.mail import parsed

        for part in parsed(data).walk():
            yield "", "\n".join(map(str, part.values())).encode(errors="replace")
            if isinstance(payload := part.get_payload(decode=True), bytes):
                yield part.get_filename() or "", payload
