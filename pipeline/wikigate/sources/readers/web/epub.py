"""EPUB books: the chapters in reading order."""

from wikigate.errors import RefusedError
from wikigate.sources.decoding import decode
from wikigate.sources.document import Document
from wikigate.sources.readers.package import Package, attribute, resolve
from wikigate.sources.readers.web import html


def read(data: bytes, document: Document) -> None:
    package = Package(data)
    container = package.xml("META-INF/container.xml")
    part = attribute(container.find(".//{*}rootfile"), "full-path")
    book = package.xml(part)
    items = {item.get("id"): item for item in book.iterfind("{*}manifest/{*}item")}
    paths = {key: resolve(part, item.get("href", "")) for key, item in items.items()}
    stylesheet = "\n".join(
        decode(package.read(path))
        for path in paths.values()
        if path.endswith(".css") and path in package
    )
    encrypted = _encrypted(package)
    document.heading(1, book.findtext("{*}metadata//{*}title") or "")
    for key in dict.fromkeys(entry.get("idref") for entry in book.iterfind("{*}spine/{*}itemref")):
        if paths[key] in encrypted:
            raise RefusedError("it is protected by DRM or a password. Use an unprotected copy.")
        if "nav" in items[key].get("properties", "").split():
            document.leave_out("the table of contents")
        else:
            chapter = decode(package.read(paths[key]))
            html.write(chapter, document, is_web_page=False, stylesheet=stylesheet)


def _encrypted(package: Package) -> set[str]:
    listing = "META-INF/encryption.xml"
    references = package.xml(listing).iter("{*}CipherReference") if listing in package else ()
    return {resolve("", reference.get("URI", "")) for reference in references}
