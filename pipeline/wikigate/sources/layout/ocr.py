"""Optical character recognition, where the `ocr` extra is installed."""

import math
import os
import statistics
import threading
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

from wikigate.sources.document import Document
from wikigate.sources.layout.page import Page, Span

INSTALL = (
    'Install the `ocr` extra with `pip install ".[ocr]"` in a checkout of wikigate, '
    "or run `pip install rapidocr` where wikigate is installed"
)
LONGEST_SIDE = 2000
_LOCK = threading.Lock()
_LEAST_CONFIDENCE = 0.6


def is_available() -> bool:
    return find_spec("rapidocr") is not None


@cache
def _engine() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import rapidocr

    # Naming the models that ship in the wheel keeps the library from downloading any.
    models = sorted((Path(rapidocr.__file__).parent / "models").glob("*.onnx"))
    paths = {
        f"{task}.model_path": str(next(path for path in models if f"_{task.lower()}_" in path.name))
        for task in ("Det", "Cls", "Rec")
    }
    return rapidocr.RapidOCR(
        params={"Global.log_level": "critical", "Global.text_score": 0, **paths}
    )


def _straightened(image: Any) -> Any:
    """A crooked scan puts one table row on several lines. Level rows give the sharpest profile."""
    from PIL import Image

    small = image.convert("L").reduce(2)
    paper = small.getpixel((0, 0))

    def sharpness(angle: float) -> int:
        turned = small.rotate(angle, fillcolor=paper).convert("F")
        profile = turned.resize((1, small.height), Image.Resampling.BOX).tobytes()
        return round(sum((a - b) ** 2 for a, b in pairwise(memoryview(profile).cast("f"))))

    angle = max(sorted((step / 4 for step in range(-20, 21)), key=abs), key=sharpness)
    return image.rotate(angle, Image.Resampling.BICUBIC, fillcolor="white")


def recognise(image: Any, number: int, document: Document) -> Page:
    """`image` is a Pillow image."""
    with _LOCK:
        result = _engine()(_straightened(image.convert("RGB")))
    document.used_ocr = True
    page = Page(f"{number} (OCR)", image.height)
    if not result.txts:
        document.warn(f"OCR found no text on page {number}.")
        return page
    document.warn("Lines marked (OCR) were read from a picture: check them against the source.")
    boxes = result.boxes.tolist()

    usual = statistics.median(math.dist(a, d) for a, _, _, d in boxes)
    for box, text, score in zip(boxes, result.txts, result.scores, strict=True):
        (left, top), (right, _), _, (_, bottom) = box
        # Digits in the rows of a narrow column can be taken for one number written downwards.
        is_stack = bottom - top > 1.3 * usual and bottom - top > 1.5 * (right - left)
        if score < _LEAST_CONFIDENCE or (is_stack and len(text) > 1):
            document.leave_out("lines that OCR could not read")
        elif text.strip():
            # Box heights vary with the letters in them, so only a large difference counts.
            size = 0.8 * (bottom - top if bottom - top > 1.4 * usual else usual)
            baseline = (top + bottom) / 2
            page.spans.append(Span(text.strip(), left, right, baseline, size, len(page.spans)))
    return page
