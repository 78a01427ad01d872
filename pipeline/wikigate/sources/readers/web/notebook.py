"""Jupyter notebooks: prose, code and the outputs stored with them."""

import json
from typing import Any

from wikigate.sources.decoding import decode
from wikigate.sources.document import PICTURES, Document
from wikigate.sources.readers.web import html, markdown


def read(data: bytes, document: Document) -> None:
    for cell in json.loads(decode(data))["cells"]:
        source = "".join(cell.get("source", ""))
        hidden = cell.get("metadata", {}).get("jupyter", {})
        if hidden.get("source_hidden"):
            document.leave_out("hidden cells")
        elif cell["cell_type"] == "markdown":
            markdown.write(source, document)
        else:
            document.code(source)
        for output in cell.get("outputs", []):
            if hidden.get("outputs_hidden"):
                document.leave_out("hidden outputs")
            else:
                _write_output(output, document)


def _write_output(output: dict[str, Any], document: Document) -> None:
    forms = output.get("data", {})
    if any(kind.startswith("image/") for kind in forms):
        document.leave_out(PICTURES)
    elif "text/html" in forms:
        html.write("".join(forms["text/html"]), document, is_web_page=False)
    elif "text/markdown" in forms:
        markdown.write("".join(forms["text/markdown"]), document)
    elif "ename" in output:
        document.line(f"{output['ename']}: {output.get('evalue', '')}")
    else:
        text = "".join(output.get("text") or forms.get("text/plain", ""))
        document.code(text)
