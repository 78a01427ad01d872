"""The words of a PDF page, with where and how each is drawn."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

Box = tuple[float, float, float, float]
Colour = tuple[int, int, int, int]

SLANTED = -1
_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_WORD = re.compile(r"[^ \t\xa0\r\n]+")
# pdfium marks a hyphen at a line's end; other control codes are glyphs it has no letter for.
_UNMAPPED = {**dict.fromkeys([*range(32), 0xFFFF], "\ufffd"), 0x02: "-", 0xFFFE: "-"}


def _unchecked(function: Any, result: Any) -> Any:
    """The same C function without ctypes' argument checks, which cost more than the call."""
    return ctypes.CFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_object_at = _unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_is_inferred = _unchecked(pdfium.FPDFText_IsGenerated, ctypes.c_int)
_box_at = _unchecked(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int)


@dataclass(slots=True, frozen=True)
class Pen:
    """What the characters of one text object share. `turns` counts quarter turns to the left."""

    identity: int
    turns: int
    baseline: float
    size: float
    colour: Colour
    is_bold: bool
    is_invisible: bool
    is_monospaced: bool


@dataclass(slots=True)
class Word:
    """`left` and `right` run along the text's own direction, as does its pen's baseline."""

    text: str
    left: float
    right: float
    pen: Pen
    follows_space: bool
    # A typed space, which justified text may stretch, rather than one that pdfium inferred.
    follows_typed_space: bool

    @property
    def box(self) -> Box:
        """The body of the letters, in page coordinates."""
        top, bottom = self.pen.baseline - 0.6 * self.pen.size, self.pen.baseline
        x0, y0 = upright(self.left, top, self.pen.turns)
        x1, y1 = upright(self.right, bottom, self.pen.turns)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def upright(x: float, y: float, turns: int) -> tuple[float, float]:
    """Page coordinates as along and down the text; applied again, it maps them back."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[max(turns, 0)]


def words_of(page: pypdfium2.PdfPage) -> list[Word]:
    text_page = page.get_textpage()
    try:
        return list(_Reader(text_page.raw).words())
    finally:
        text_page.close()


class _Reader:
    def __init__(self, handle: Any) -> None:
        self.handle = handle
        self.pens: dict[int, Pen] = {}
        self.rectangle = pdfium.FS_RECTF()
        self.pointer = ctypes.byref(self.rectangle)

    def text(self) -> str:
        """One character per index of the text page."""
        count = max(0, pdfium.FPDFText_CountChars(self.handle))
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(self.handle, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * max(0, written)].decode("utf-16-le", "replace")
        if len(text) == written == count:
            return text
        codes = (pdfium.FPDFText_GetUnicode(self.handle, index) for index in range(count))
        return "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)

    def words(self) -> Iterator[Word]:
        text, rectangle = self.text(), self.rectangle
        for start, end, identity in self.pieces(text):
            pen = self.pens.get(identity) or self.pen(start, identity)
            _box_at(self.handle, start, self.pointer)
            if pen.turns % 2 and pen.turns != SLANTED:
                low, high = rectangle.bottom, rectangle.top
                _box_at(self.handle, end - 1, self.pointer)
                low, high = min(low, rectangle.bottom), max(high, rectangle.top)
            else:
                low, high = rectangle.left, rectangle.right
                _box_at(self.handle, end - 1, self.pointer)
                low, high = min(low, rectangle.left), max(high, rectangle.right)
            if pen.turns > 1:
                low, high = -high, -low
            word = text[start:end]
            if not word.isprintable():
                word = (
                    word.translate(_UNMAPPED)
                    .encode("utf-16", "surrogatepass")
                    .decode("utf-16", "replace")
                )
            is_spaced = text[start - 1 : start] in (" ", "\xa0")
            is_typed = is_spaced and not _is_inferred(self.handle, start - 1)
            yield Word(word, low, high, pen, is_spaced, is_typed)

    def pieces(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Words, cut where their text object changes. Few characters need to be asked."""
        for line in _LINE.finditer(text):
            first = _object_at(self.handle, line.start())
            last = _object_at(self.handle, line.start() + len(line[0].rstrip(" ") or " ") - 1)
            is_uniform = bool(first) and first == last
            for word in _WORD.finditer(text, *line.span()):
                start, end = word.span()
                identity = first if is_uniform else _object_at(self.handle, start)
                if is_uniform or identity == _object_at(self.handle, end - 1):
                    yield start, end, identity
                    continue
                for identity, group in groupby(
                    range(start, end), lambda i: _object_at(self.handle, i)
                ):
                    indices = list(group)
                    yield indices[0], indices[-1] + 1, identity

    def pen(self, index: int, identity: int) -> Pen:
        matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetMatrix(self.handle, index, matrix)
        pdfium.FPDFText_GetCharOrigin(self.handle, index, x, y)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        turns = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.1 else SLANTED
        size = abs(pdfium.FPDFText_GetFontSize(self.handle, index)) * math.hypot(matrix.c, matrix.d)
        if size < 2:  # Bitmap fonts carry their own scale.
            _box_at(self.handle, index, self.pointer)
            size = max(size, self.rectangle.top - self.rectangle.bottom, 0.01)
        font = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self.handle, index, font, len(font), None)
        text_object = ctypes.cast(identity, pdfium.FPDF_PAGEOBJECT)
        mode = pdfium.FPDFTextObj_GetTextRenderMode(text_object)
        self.pens[identity] = Pen(
            identity,
            turns,
            upright(x.value, y.value, turns)[1],
            size,
            fill_colour(text_object),
            bool(re.search(rb"(?i)bold|black|demi|-medi$|CMBX|SFBX", font.value)),
            mode in (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP),
            bool(re.search(rb"(?i)courier|mono|consol|menlo", font.value)),
        )
        return self.pens[identity]


def fill_colour(page_object: Any) -> Colour:
    red, green, blue, alpha = (ctypes.c_uint(value) for value in (0, 0, 0, 255))
    pdfium.FPDFPageObj_GetFillColor(page_object, red, green, blue, alpha)
    return red.value, green.value, blue.value, alpha.value
