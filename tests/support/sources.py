"""Small documents built in memory, for the tests of the readers."""

import io
import zipfile
from pathlib import Path

from wikigate.sources.evidence import Evidence
from wikigate.sources.extract import extract

DATA = Path(__file__).parent.parent / "sources" / "data"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def evidence_of(name: str, content: str | bytes | None = None) -> Evidence:
    """Without content, `name` is a file under the test data."""
    content = (DATA / name).read_bytes() if content is None else content
    return extract(f"raw/{name}", content.encode() if isinstance(content, str) else content)


def lines_of(name: str, content: str | bytes | None = None) -> list[str]:
    return list(evidence_of(name, content).lines[1:])


def zipped(parts: dict[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _office(namespaces: str, parts: dict[str, tuple[str, str]]) -> bytes:
    """Parts are (root element, content) by kind of relationship; the first is the main one."""

    def links(kinds: list[str]) -> str:
        each = (f'<Relationship Id="{k}" Type="x/{k}" Target="{k}.xml"/>' for k in kinds)
        return f"<Relationships>{''.join(each)}</Relationships>"

    main, *others = parts
    return zipped(
        {"_rels/.rels": links([main]), f"_rels/{main}.xml.rels": links(others)}
        | {
            f"{kind}.xml": f'<{root} {namespaces} xmlns:r="{_RELATIONSHIPS}">{content}</{root}>'
            for kind, (root, content) in parts.items()
        }
    )


def docx(body: str, **parts: str) -> bytes:
    return _office(
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"',
        {"officeDocument": ("w:document", f"<w:body>{body}</w:body>")}
        | {kind: (f"w:{kind}", content) for kind, content in parts.items()},
    )


def xlsx(sheet: str) -> bytes:
    return _office(
        'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"',
        {
            "officeDocument": ("workbook", '<sheets><sheet name="S" r:id="worksheet"/></sheets>'),
            "worksheet": ("worksheet", sheet),
        },
    )


def text_at(x: float, y: float, text: str, size: float = 10) -> str:
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def pdf(*pages: str, page_keys: str = "") -> bytes:
    """Each page is a content stream, with Helvetica as the font /F."""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F {font}>>>>{page_keys}>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer<</Root 1 0 R/Size {size}>>\nstartxref\n{len(text)}\n%%EOF"
    return f"{text}xref\n0 {size}\n{table}{trailer}".encode("cp1252")
