"""Outlook messages."""

import re

from wikigate.sources.document import Document
from wikigate.sources.readers.converters import outlook_message
from wikigate.sources.readers.messages import mail


def read(data: bytes, document: Document) -> None:
    headers, _, body = outlook_message(data).partition("\n## Content")
    for name, value in re.findall(r"^\*\*(\w+):\*\* (.*)", headers, re.MULTILINE):
        mail.write_header(name, value, document)
    mail.write_plain_body(body, document)
    document.warn(
        "The date, copied recipients, attachments and any formatted body of an Outlook message "
        "are not read. Save it as .eml to include them."
    )
