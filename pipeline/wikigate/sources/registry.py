"""Which reader reads which file, and the version that evidence records for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wikigate.sources.document import Document

# Raise this with any change to this package that alters the evidence of some file.
VERSION = 3


@dataclass(frozen=True)
class Format:
    module: str
    suffixes: str
    libraries: tuple[str, ...]
    is_text: bool = True
    # The size from which it is read in a process of its own. Markup and JSON can take a hundred
    # times their size in memory, and a zipped file any amount.
    confined_from: float = 1_500_000

    @property
    def name(self) -> str:
        return self.module.rpartition(".")[2]

    @property
    def reader(self) -> str:
        return "+".join([f"{self.name}/{VERSION}", *map(release_of, self.libraries)])

    def load(self) -> Callable[[bytes, "Document"], None]:
        module = import_module(f"wikigate.sources.readers.{self.module}")
        read: Callable[[bytes, Document], None] = module.read
        return read


# A PDF is confined page by page, and the OCR models need more memory than any cap.
_NEVER = float("inf")
_HTML = ("chardet", "selectolax", "tinycss2")
_MARKDOWN = (*_HTML, "pyromark")
TEXT = Format("plain.text", "txt text adoc asciidoc org tex", ("chardet",))
FORMATS = (
    TEXT,
    Format("web.markdown", "md markdown mdown mkd mdx qmd rmd", _MARKDOWN),
    Format("restructured", "rst", ("chardet", "docutils"), confined_from=0),
    Format("web.html", "html htm xhtml", _HTML),
    Format("plain.delimited", "csv tsv tab psv", ("chardet",)),
    Format("plain.json", "json jsonl ndjson", ("chardet",)),
    Format("web.notebook", "ipynb", _MARKDOWN),
    Format("messages.mail", "eml", _HTML),
    Format("plain.subtitles", "srt vtt", ("chardet",)),
    Format(
        "plain.code",
        "bat c cfg conf cpp cs css diff env go h hpp ini java js jsx kt log lua patch pem php pl "
        "properties ps1 py r rb rs scala sh sql swift tf toml ts tsx xml yaml yml",
        ("chardet",),
    ),
    Format("pdf", "pdf", ("pypdfium2",), is_text=False, confined_from=_NEVER),
    Format("office.docx", "docx docm dotx", ("markitdown",), is_text=False, confined_from=0),
    Format("office.pptx", "pptx pptm ppsx", (), is_text=False, confined_from=0),
    Format("office.xlsx", "xlsx xlsm xltx", (), is_text=False, confined_from=0),
    Format("office.xls", "xls", ("xlrd",), is_text=False, confined_from=0),
    Format("office.opendocument", "odt ods odp", (), is_text=False, confined_from=0),
    Format("office.rtf", "rtf", (), is_text=False),
    Format("web.epub", "epub", _HTML, is_text=False, confined_from=0),
    Format("messages.outlook", "msg", ("markitdown",), is_text=False, confined_from=0),
    Format("image", "png jpg jpeg tif tiff bmp webp gif", (), is_text=False, confined_from=_NEVER),
)
_BY_SUFFIX = {suffix: entry for entry in FORMATS for suffix in entry.suffixes.split()}


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower().removeprefix(".")


def format_of(path: str) -> Format:
    return _BY_SUFFIX.get(suffix_of(path), TEXT)


@cache
def release_of(library: str) -> str:
    from importlib.metadata import version

    return f"{library}-{version(library)}"
