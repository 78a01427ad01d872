"""Which reader reads which file, and the version that evidence records for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath

from wikigate.sources.document import Document

# Raise this with any change to this package that alters the evidence of some file.
VERSION = 2


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: str
    libraries: tuple[str, ...]
    is_text: bool = True

    @property
    def reader(self) -> str:
        return "+".join([f"{self.name}/{VERSION}", *map(release_of, self.libraries)])

    def load(self) -> Callable[[bytes, Document], None]:
        module = import_module(f"wikigate.sources.readers.{self.name}")
        read: Callable[[bytes, Document], None] = module.read
        return read


_HTML = ("chardet", "selectolax")
_MARKDOWN = (*_HTML, "pyromark")
TEXT = Format("text", "txt text rst adoc asciidoc org tex", ("chardet",))
FORMATS = (
    TEXT,
    Format("markdown", "md markdown mdown mkd mdx qmd rmd", _MARKDOWN),
    Format("html", "html htm xhtml", _HTML),
    Format("delimited", "csv tsv tab psv", ("chardet",)),
    Format("json", "json jsonl ndjson", ("chardet",)),
    Format("notebook", "ipynb", _MARKDOWN),
    Format("mail", "eml", _HTML),
    Format("subtitles", "srt vtt", ("chardet",)),
    Format(
        "code",
        "bat c cfg conf cpp cs css diff env go h hpp ini java js jsx kt log lua patch pem php pl "
        "properties ps1 py r rb rs scala sh sql swift tf toml ts tsx xml yaml yml",
        ("chardet",),
    ),
    Format("pdf", "pdf", ("pypdfium2",), is_text=False),
    Format("docx", "docx docm dotx", ("markitdown",), is_text=False),
    Format("pptx", "pptx pptm ppsx", (), is_text=False),
    Format("xlsx", "xlsx xlsm xltx", (), is_text=False),
    Format("xls", "xls", ("xlrd",), is_text=False),
    Format("opendocument", "odt ods odp", (), is_text=False),
    Format("rtf", "rtf", (), is_text=False),
    Format("epub", "epub", _HTML, is_text=False),
    Format("outlook", "msg", ("markitdown",), is_text=False),
    Format("image", "png jpg jpeg tif tiff bmp webp gif", (), is_text=False),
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
