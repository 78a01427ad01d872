"""PDF, read from the positions of its words.

pdfium unpacks streams of any size and is not thread-safe, so it only ever runs confined.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import groupby, pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from wikigate.errors import RefusedError
from wikigate.sources.document import COMMENTS, HIDDEN, PICTURES, Document
from wikigate.sources.guards import limits
from wikigate.sources.guards.confinement import confined
from wikigate.sources.guards.refusals import PASSWORD
from wikigate.sources.layout import ocr
from wikigate.sources.layout.flow import write_pages
from wikigate.sources.layout.page import Page
from wikigate.sources.layout.ruled import take_tables
from wikigate.sources.readers.pdf.artwork import Artwork, artwork_of
from wikigate.sources.readers.pdf.spans import spans_of
from wikigate.sources.readers.pdf.visibility import Visibility
from wikigate.sources.readers.pdf.words import Word, upright, words_of
from wikigate.sources.wrapping import join_lines

_WRITTEN_ON_PAGE = {pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP}
_NOT_COMMENTS = {*_WRITTEN_ON_PAGE, pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP}
# A page with no text and this many shapes has its letters drawn as outlines.
_OUTLINED = 20


def read(data: bytes, document: Document) -> None:
    pages: dict[int, Page] = {}
    scans, size = [], 0
    for number, (page, page_count, notes) in enumerate(confined(_pages, data), 1):
        limits.PAGES.check(page_count)
        document.take_notes(notes)
        if page is None:
            scans.append(number)
        else:
            pages[number] = page
            size += len(page.spans)
            limits.LINES.check(size)
    if scans and ocr.is_available():
        limits.OCR_PAGES.check(len(scans))
        for number, image in zip(scans, confined(_images, data, scans), strict=True):
            pages[number] = ocr.recognise(image, number, document)
    elif scans and not any(page.spans or page.tables for page in pages.values()):
        raise RefusedError(f"it is a scan with no text in it, so it needs OCR. {ocr.INSTALL}.")
    elif scans:
        document.warn(f"Not read, being scanned or a picture: {_listed(scans)}. {ocr.INSTALL}.")
    write_pages([page for _, page in sorted(pages.items())], document)


def all_text(data: bytes) -> list[str]:
    """Each page's text, hidden or not, and the metadata, as far as the file can be read."""
    texts: list[str] = []
    with suppress(pypdfium2.PdfiumError, RefusedError):
        texts.extend(confined(_texts, data))
    return ["\n".join(texts), *(join_lines(text.splitlines()) for text in texts)]


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise RefusedError(PASSWORD) from error
        raise
    pdf.init_forms()
    return pdf


def _pages(data: bytes) -> Iterator[tuple[Page | None, int, Document]]:
    pdf = _opened(data)
    for number in range(1, len(pdf) + 1):
        notes = Document()
        notes.leave_out("attached files", pdf.count_attachments() if number == 1 else 0)
        with closing(_flattened(pdf, number, notes)) as source:
            yield _read_page(source, number, notes), len(pdf), notes


def _texts(data: bytes) -> Iterator[str]:
    pdf = _opened(data)
    yield from pdf.get_metadata_dict().values()
    for page in pdf:
        with closing(page):
            yield page.get_textpage().get_text_range().replace("\ufffe", "-")


def _images(data: bytes, numbers: list[int]) -> Iterator[Any]:
    pdf = _opened(data)
    for number in numbers:
        with closing(pdf[number - 1]) as page:
            yield page.render(ocr.LONGEST_SIDE / max(page.get_size())).to_pil()


def _flattened(pdf: pypdfium2.PdfDocument, number: int, document: Document) -> pypdfium2.PdfPage:
    """The page with its filled-in form fields and stamps made part of its content."""
    page, kinds = pdf[number - 1], []
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        kinds.append(pdfium.FPDFAnnot_GetSubtype(annotation))
        pdfium.FPDFPage_CloseAnnot(annotation)
    document.leave_out(COMMENTS, sum(kind not in _NOT_COMMENTS for kind in kinds))
    if _WRITTEN_ON_PAGE.isdisjoint(kinds):
        return page
    pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    page.close()
    return pdf[number - 1]


def _read_page(source: pypdfium2.PdfPage, number: int, document: Document) -> Page | None:
    """None if the page needs OCR."""
    words, artwork = words_of(source), artwork_of(source)
    width, height = source.get_size()
    is_picture = sum(artwork.picture_areas) > 0.5 * width * height
    label = str(number)
    if is_picture and sum(word.pen.is_invisible for word in words) > 0.8 * len(words):
        label += " (OCR)"
        document.warn("Lines marked (OCR) are the scan's own text layer: check them against it.")
    else:
        shown = list(map(Visibility(source, artwork).shows, words))
        document.leave_out(HIDDEN, sum(a and not b for a, b in pairwise([True, *shown])))
        words = [word for word, is_shown in zip(words, shown, strict=True) if is_shown]
        if _needs_ocr(words, artwork, source, is_picture):
            return None
        if is_picture and len(words) < 30:
            document.warn(f"Page {number} is mostly a picture, which is not read.")
        document.leave_out(PICTURES, len(artwork.picture_areas))
    return _laid_out(words, artwork, source, label, document)


def _needs_ocr(
    words: list[Word], artwork: Artwork, source: pypdfium2.PdfPage, is_picture: bool
) -> bool:
    if not words:
        return bool(artwork.picture_areas) or artwork.paths >= _OUTLINED
    _, bottom, _, top = source.get_bbox()
    margin = (top - bottom) / 12
    # Scanners and courts stamp a line of real text onto the edge of a scan.
    if is_picture and not any(bottom + margin < word.box[1] < top - margin for word in words):
        return True
    return sum("\ufffd" in word.text for word in words) > len(words) / 2


def _laid_out(
    words: list[Word], artwork: Artwork, source: pypdfium2.PdfPage, label: str, document: Document
) -> Page:
    directions = Counter(word.pen.turns for word in words)
    turns = max(directions, key=lambda turns: (turns >= 0, directions[turns]), default=0)
    left, bottom, right, top = source.get_bbox()
    start, end = sorted([upright(left, bottom, turns)[1], upright(right, top, turns)[1]])
    page = Page(label, end - start)
    horizontal, vertical = artwork.rules(turns)
    main = [word for word in words if word.pen.turns == turns >= 0]
    page.spans = spans_of(main, horizontal, vertical, document)
    take_tables(page, horizontal, vertical)
    for span in [*page.spans, *(table.place for table in page.tables)]:
        span.baseline -= start
    for direction, aside in groupby(words, key=lambda word: word.pen.turns):
        if not direction == turns >= 0:
            page.asides.append("".join(" " * word.follows_space + word.text for word in aside))
    return page


def _listed(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return ", ".join(
        f"page {run[0]} to page {run[-1]}" if len(run) > 1 else f"page {run[0]}" for run in runs
    )
