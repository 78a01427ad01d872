"""PDF."""

import threading

import pypdfium2

from wikigate.sources.document import Document

_LOCK = threading.Lock()


def read(data: bytes, document: Document) -> None:
    with _LOCK, pypdfium2.PdfDocument(data) as pdf:
        for number, page in enumerate(pdf, 1):
            document.position("page", number)
            document.paragraph(page.get_textpage().get_text_range())


def all_text(data: bytes) -> list[str]:
    with _LOCK, pypdfium2.PdfDocument(data) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]
