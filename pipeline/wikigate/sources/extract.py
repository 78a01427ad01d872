"""Running a file's reader, and wording its failures."""

from collections.abc import Iterator

from wikigate.errors import RefusedError
from wikigate.settings.credentials import credential_in
from wikigate.sources.document import Document
from wikigate.sources.evidence import Evidence, blob_id
from wikigate.sources.guards import limits
from wikigate.sources.guards.refusals import refuse_unreadable
from wikigate.sources.registry import format_of, release_of, suffix_of


def extract(path: str, data: bytes) -> Evidence:
    try:
        refuse_unreadable(path, data)
        if len(data) >= format_of(path).confined_from:
            from wikigate.sources.guards.confinement import confined

            memory = limits.MEMORY_BYTES if format_of(path).is_text else limits.OFFICE_MEMORY_BYTES
            (evidence,) = confined(_extracted, path, data, memory=memory)
        else:
            (evidence,) = _extracted(path, data)
        _refuse_credentials(evidence)
    except RefusedError as error:
        raise RefusedError(f"{path}: {error}") from error
    return evidence


def _refuse_credentials(evidence: Evidence) -> None:
    """Not redacted, since evidence must be the same in a job that lacks the key."""
    text = "\n".join([*evidence.lines, *evidence.warnings])
    if name := credential_in(text.encode(errors="replace")):
        raise RefusedError(
            f"it holds the secret in {name}. Take it out, and replace it if it was ever pushed."
        )


def _extracted(path: str, data: bytes) -> Iterator[Evidence]:
    document = _read(path, data)
    lines = document.lines()
    if all(line.startswith("@") for line in lines):
        advice = "it is empty of readable text. Add its content, or remove it."
        raise RefusedError(" ".join([advice, *document.warnings]))
    yield Evidence(
        lines=(f"@source {path} {blob_id(data)}", *lines),
        reader=format_of(path).reader + (f"+{release_of('rapidocr')}" if document.used_ocr else ""),
        warnings=document.warnings,
        secrets=tuple(sorted(document.secrets)),
    )


def _read(path: str, data: bytes) -> Document:
    document, read = Document(), format_of(path).load()
    try:
        read(data, document)
    except (RefusedError, ImportError, MemoryError):
        raise
    except RecursionError:
        raise RefusedError("its markup is nested too deeply. Export it again, or as PDF.") from None
    except Exception as error:
        # Parsers fail in every way on broken input, and their messages may quote a secret.
        raise RefusedError(
            f"it is damaged, or not really a .{suffix_of(path)} file ({type(error).__name__}). "
            "Download or export it again."
        ) from error
    return document
