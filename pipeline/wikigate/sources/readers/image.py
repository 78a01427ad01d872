"""Photographs, screenshots and scans, read by OCR."""

import io

from wikigate.errors import RefusedError
from wikigate.sources.document import Document
from wikigate.sources.guards import limits
from wikigate.sources.layout import ocr
from wikigate.sources.layout.flow import write_pages


def read(data: bytes, document: Document) -> None:
    if not ocr.is_available():
        raise RefusedError(f"it is an image, which needs OCR. {ocr.INSTALL}.")
    from PIL import Image, ImageOps

    pages = []
    with Image.open(io.BytesIO(data)) as image:
        frames = getattr(image, "n_frames", 1)
        count = frames if image.format == "TIFF" else 1
        limits.OCR_PAGES.check(count)
        document.leave_out("later frames of the image", frames - count)
        for index in range(count):
            image.seek(index)
            limits.PIXELS.check(image.width * image.height)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            upright.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
            paper = Image.new("RGBA", upright.size, "white")
            pages.append(ocr.recognise(Image.alpha_composite(paper, upright), index + 1, document))
    write_pages(pages, document)
