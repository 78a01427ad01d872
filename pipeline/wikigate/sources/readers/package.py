"""Zipped XML documents (Office, OpenDocument, EPUB), opened within the limits."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import IO, TypeAlias
from urllib.parse import unquote

from lxml import etree

from wikigate.errors import RefusedError
from wikigate.sources.guards import limits
from wikigate.sources.guards.refusals import PASSWORD

Element: TypeAlias = etree._Element
TRUE = ("1", "true")

# Strict Office Open XML is the usual kind under other namespaces.
_STRICT = {
    b"purl.oclc.org/ooxml/%s/" % name: b"schemas.openxmlformats.org/%s/2006/" % name
    for name in (b"wordprocessingml", b"officeDocument", b"drawingml")
}
_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        entries = self._archive.infolist()
        # zipfile never unpacks more than an entry declares.
        limits.UNPACKED_BYTES.check(sum(entry.file_size for entry in entries))
        if any(entry.flag_bits & 1 for entry in entries):
            raise RefusedError(PASSWORD)
        self._entries = {entry.filename.lower(): entry for entry in entries}
        self._relationships: dict[str, dict[str, tuple[str, str]]] = {}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._entries

    def _open(self, part: str) -> IO[bytes]:
        return self._archive.open(self._entries[part.lower()])

    def read(self, part: str) -> bytes:
        limits.PART_BYTES.check(self._entries[part.lower()].file_size)
        return self._open(part).read()

    def xml(self, part: str) -> Element:
        content = self.read(part)
        limits.ELEMENTS.check(content.count(b"<") - content.count(b"</"))
        for strict, usual in _STRICT.items():
            content = content.replace(strict, usual)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            raise MemoryError if error.code == etree.ErrorTypes.ERR_NO_MEMORY else error from None

    def stream(self, part: str, *names: str) -> Iterator[Element]:
        """The elements of these names, each dropped from memory once it has been seen."""
        parser = etree.XMLPullParser(tag=["{*}" + name for name in names], resolve_entities=False)
        held = 0
        with self._open(part) as file:
            while chunk := file.read(65_536):
                held += chunk.count(b"<")
                limits.ELEMENTS.check(held)
                parser.feed(chunk)
                for _, element in parser.read_events():
                    assert isinstance(element, Element)
                    yield element
                    held = 0
                    element.clear()
                    if (parent := element.getparent()) is not None:
                        del parent[: parent.index(element)]
        parser.close()

    def main_part(self) -> str:
        return self.related("", "officeDocument")[0]

    def related(self, part: str, kind: str) -> list[str]:
        return [target for name, target in self._links(part).values() if name == kind]

    def linked(self, part: str, element: Element, key: str = "id") -> str:
        """The part that an element's `r:id` points to."""
        return self._links(part)[element.get(_RELATIONSHIP + key, "")][1]

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        if part not in self._relationships:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", name + ".rels")
            self._relationships[part] = {
                link.get("Id", ""): (link.get("Type", "").rpartition("/")[2], target)
                for link in (self.xml(listing) if listing in self else ())
                if (target := resolve(part, link.get("Target", ""))) in self
            }
        return self._relationships[part]


def resolve(part: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link))).lstrip("/")


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute's value, whatever its namespace."""
    for key, value in element.items() if element is not None else ():
        if key.rpartition("}")[2] == name:
            return value
    return default
