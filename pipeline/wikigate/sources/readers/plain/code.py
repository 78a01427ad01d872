"""Source code, configuration and logs: line for line."""

from wikigate.sources.decoding import decode
from wikigate.sources.document import Document


def read(data: bytes, document: Document) -> None:
    document.code(decode(data))
