"""The parts of markitdown that are used. Importing it takes a second, so only these calls do."""

import io
import os

from wikigate.sources.readers.package import Element

# markitdown loads onnxruntime, whose telemetry is on unless this is set first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def word_equation(element: Element) -> str:
    from markitdown.converter_utils.docx.math.omml import oMath2Latex

    try:
        return f"${oMath2Latex(element).latex}$"  # type: ignore[no-untyped-call]
    except (NotImplementedError, KeyError, TypeError, AttributeError):
        return "[unreadable equation]"


def outlook_message(data: bytes) -> str:
    from markitdown import StreamInfo
    from markitdown.converters import OutlookMsgConverter

    return OutlookMsgConverter().convert(io.BytesIO(data), StreamInfo()).markdown
