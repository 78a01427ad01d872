"""Files that are not what their name says, or cannot be read at all."""

import re

from wikigate.errors import RefusedError
from wikigate.sources.guards import limits
from wikigate.sources.registry import format_of, suffix_of

PASSWORD = "it is protected by a password. Save a copy without the password, and use that."
OLE = b"\xd0\xcf\x11\xe0"
ZIP = b"PK\x03\x04"

_ADVICE = {
    "zip tar gz tgz bz2 xz zst 7z rar": "it is an archive. Unpack it and add the files inside.",
    "doc dot wpd pages": "this format is not read. Save it as .docx or PDF.",
    "ppt pps": "this format is not read. Save it as .pptx or PDF.",
    "xlsb numbers": "this format is not read. Save it as .xlsx.",
    "mbox pst ost": "it is a mailbox. Export the messages you need as .eml files.",
    "heic avif svg": "this image format is not read. Export it as PNG or PDF.",
    "gdoc gsheet gslides url webloc lnk": "it is only a shortcut. Download the document itself.",
    "mp3 m4a wav ogg flac mp4 mov mkv webm avi": (
        "it is a recording. Add its transcript instead, as .vtt, .srt or text."
    ),
}
_ADVICE_BY_SUFFIX = {suffix: text for group, text in _ADVICE.items() for suffix in group.split()}
_WEB_PAGE = re.compile(
    rb"(?is)(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head)\b"
)
_SIGNATURES = {b"%PDF-": ("pdf", "a PDF"), b"{\\rtf": ("rtf", "an RTF document")}


def refuse_unreadable(path: str, data: bytes) -> None:
    suffix, expected = suffix_of(path), format_of(path)
    if path.splitlines() != [path]:
        raise RefusedError("its name holds a line break. Rename it.")
    limits.FILE_BYTES.check(len(data))
    if not data or data.isspace():
        raise RefusedError("the file is empty. Add its content, or remove it.")
    if data.startswith(b"version https://git-lfs.github.com/spec/") and len(data) < 1024:
        raise RefusedError(
            "it is a Git LFS pointer, not the file itself. Run `git lfs pull`, "
            "or check out with `lfs: true` in a workflow."
        )
    if suffix in _ADVICE_BY_SUFFIX:
        raise RefusedError(_ADVICE_BY_SUFFIX[suffix])
    for signature, (name, description) in _SIGNATURES.items():
        if data.startswith(signature) and expected.name != name:
            raise RefusedError(f"it is {description}. Rename it to end in .{name}.")
    if (not expected.is_text or expected.name == "delimited") and _WEB_PAGE.match(data[:2000]):
        raise RefusedError(
            f"it is an HTML web page saved as .{suffix}, often a sign-in or error page. "
            "Download it again, or rename it to .html if the page is what you want."
        )
    _refuse_wrong_container(expected.name, expected.is_text, data)
    if expected.is_text and expected.name != "mail":
        limits.TEXT_BYTES.check(len(data))
        limits.LINES.check(max(data.count(b"\n"), data.count(b"\r")))


def _refuse_wrong_container(name: str, is_text: bool, data: bytes) -> None:
    if data.startswith(OLE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise RefusedError(PASSWORD)
    if data.startswith(OLE) and name not in ("xls", "outlook"):
        raise RefusedError(
            "it is in an old Office format, whatever its name says. "
            "Open it and save it as .docx, .xlsx or .pptx."
        )
    if data.startswith((ZIP, b"\x1f\x8b")) and (is_text or name in ("pdf", "xls", "rtf")):
        raise RefusedError(
            "it is an archive or an Office file under another name. "
            "Unpack it, or give it its real extension."
        )
