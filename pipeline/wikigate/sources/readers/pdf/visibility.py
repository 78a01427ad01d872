"""Which words of a PDF page a person can see."""

from functools import cached_property

import pypdfium2

from wikigate.sources.lettering.colours import LEAST_CONTRAST
from wikigate.sources.readers.pdf.artwork import Artwork, Fill
from wikigate.sources.readers.pdf.words import Box, Colour, Pen, Word

_SMALLEST_SIZE = 2.1
_MOST_FILLS = 400
_WHITE = (255, 255, 255, 255)


class Visibility:
    """Geometry finds the words that may be hidden, and a rendering of the page settles it."""

    def __init__(self, page: pypdfium2.PdfPage, artwork: Artwork) -> None:
        self._page, self._artwork = page, artwork
        self._bounds: Box = page.get_bbox()
        self._fills = artwork.fills[-_MOST_FILLS:]
        self._doubts: dict[int, tuple[bool, list[Fill]]] = {}

    def shows(self, word: Word) -> bool:
        pen = word.pen
        if pen.is_invisible or pen.size < _SMALLEST_SIZE or not pen.colour[3]:
            return False
        if pen.identity not in self._doubts:
            self._doubts[pen.identity] = self._doubt(pen)
        is_faint, fills = self._doubts[pen.identity]
        box = word.box
        if not _touches(box, self._bounds):
            return False
        is_doubtful = is_faint or (fills and any(_touches(box, fill.box) for fill in fills))
        return not (is_doubtful and self._is_blank(box))

    def _doubt(self, pen: Pen) -> tuple[bool, list[Fill]]:
        """Whether the pen is near white or clipped, and the shapes that could cover or match it."""
        order = self._artwork.text_order.get(pen.identity, 0)
        fills = [
            fill
            for fill in self._fills
            if fill.order > order or (fill.colour and _is_alike(fill.colour, pen.colour))
        ]
        is_pale = _is_alike(pen.colour, _WHITE) or pen.colour[3] < LEAST_CONTRAST
        return is_pale or pen.identity in self._artwork.clipped, fills

    @cached_property
    def _rendering(self) -> tuple[bytes, int, float]:
        left, bottom, right, top = self._bounds
        scale = min(1.5, 2000 / max(right - left, top - bottom))
        bitmap = self._page.render(scale, -self._page.get_rotation() % 360, grayscale=True)
        try:
            return bytes(bitmap.buffer), bitmap.stride, scale
        finally:
            bitmap.close()

    def _is_blank(self, box: Box) -> bool:
        pixels, stride, scale = self._rendering
        page_left, _, _, page_top = self._bounds
        left, right = (max(0, int((x - page_left) * scale)) for x in (box[0], box[2]))
        top, bottom = (max(0, int((page_top - y) * scale)) for y in (box[3], box[1]))
        # The rim is skipped: a box drawn over a word rarely reaches beyond it.
        rim = (right - left) // 8
        shades = b"".join(
            pixels[row * stride + left + rim : row * stride + right - rim + 1]
            for row in range(top, bottom + 1)
        )
        return not shades or max(shades) - min(shades) < LEAST_CONTRAST


def _touches(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def _is_alike(a: Colour, b: Colour) -> bool:
    return all(abs(x - y) < LEAST_CONTRAST for x, y in zip(a[:3], b[:3], strict=True))
