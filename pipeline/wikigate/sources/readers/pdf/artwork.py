"""What a PDF page draws besides text: lines, filled shapes and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from wikigate.sources.layout.page import Rule
from wikigate.sources.readers.pdf.words import Box, Colour, fill_colour, upright

_THIN = 2.5
_MOST_SEGMENTS = 2_000
_MOST_PATHS = 20_000


@dataclass(frozen=True)
class Fill:
    """A picture has no colour."""

    box: Box
    colour: Colour | None
    order: int


@dataclass
class Artwork:
    lines: list[Box] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    text_order: dict[int | None, int] = field(default_factory=dict)
    clipped: set[int | None] = field(default_factory=set)
    paths: int = 0

    @property
    def picture_areas(self) -> list[float]:
        boxes = (fill.box for fill in self.fills if fill.colour is None)
        return [(right - left) * (top - bottom) for left, bottom, right, top in boxes]

    def rules(self, turns: int) -> tuple[list[Rule], list[Rule]]:
        """The horizontal and the vertical lines, as seen with the text upright."""
        horizontal, vertical = [], []
        for box in self.lines:
            xs, ys = zip(upright(*box[:2], turns), upright(*box[2:], turns), strict=True)
            (left, right), (top, bottom) = sorted(xs), sorted(ys)
            if bottom - top <= _THIN < right - left:
                horizontal.append(Rule((top + bottom) / 2, left, right))
            elif right - left <= _THIN < bottom - top:
                vertical.append(Rule((left + right) / 2, top, bottom))
        return sorted(horizontal), sorted(vertical)


def artwork_of(page: pypdfium2.PdfPage) -> Artwork:
    artwork = Artwork()
    count = pdfium.FPDFPage_CountObjects(page)
    objects = (pdfium.FPDFPage_GetObject(page.raw, index) for index in range(count))
    for order, (item, kind, outer) in enumerate(_flattened(objects, pypdfium2.PdfMatrix())):
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            identity = ctypes.cast(item, ctypes.c_void_p).value
            artwork.text_order[identity] = order
            # pdfium drops a clipping rectangle that holds the whole object.
            if pdfium.FPDFClipPath_CountPaths(pdfium.FPDFPageObj_GetClipPath(item)) > 0:
                artwork.clipped.add(identity)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            artwork.fills.append(Fill(_bounds(item, outer), None, order))
        elif kind == pdfium.FPDF_PAGEOBJ_PATH and artwork.paths < _MOST_PATHS:
            artwork.paths += 1
            _add_path(artwork, item, outer, order)
    return artwork


def _flattened(objects: Iterator[Any], outer: Any) -> Iterator[tuple[Any, int, Any]]:
    for item in objects:
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            count = pdfium.FPDFFormObj_CountObjects(item)
            children = (pdfium.FPDFFormObj_GetObject(item, index) for index in range(count))
            yield from _flattened(children, _matrix(item).multiply(outer))
        else:
            yield item, kind, outer


def _matrix(item: Any) -> Any:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(item, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _bounds(item: Any, outer: Any) -> Box:
    sides = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(item, *sides)
    box: Box = outer.on_rect(*(side.value for side in sides))
    return box


def _add_path(artwork: Artwork, path: Any, outer: Any, order: int) -> None:
    is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
    for points in _outlines(path, _matrix(path).multiply(outer)):
        xs, ys = zip(*points, strict=True)
        box = (min(xs), min(ys), max(xs), max(ys))
        if min(box[2] - box[0], box[3] - box[1]) <= _THIN:
            artwork.lines.append(box)
            continue
        if is_filled:
            artwork.fills.append(Fill(box, fill_colour(path), order))
        if is_stroked and len(points) <= 5:
            artwork.lines += [(*start, *end) for start, end in pairwise(points)]


def _outlines(path: Any, matrix: Any) -> list[list[tuple[float, float]]]:
    outlines: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(min(pdfium.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return outlines
