"""E-mail: decoded headers and body, with attachments named."""

import re
from email import message_from_bytes, policy
from email.message import EmailMessage
from itertools import groupby

import webencodings

from wikigate.sources.decoding import decode
from wikigate.sources.document import PICTURES, Document
from wikigate.sources.readers.plain import text
from wikigate.sources.readers.web import html

_TRANSFER = "Content-Transfer-Encoding"
_QUOTED = re.compile(r"(?:> ?)+(?![\d=])|> ")


def read(data: bytes, document: Document) -> None:
    _write_message(parsed(data), document)


def parsed(data: bytes) -> EmailMessage:
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy.default)
    for part in message.walk():
        # With a space after `base64`, the standard library leaves the body encoded.
        if encoding := part[_TRANSFER]:
            part.replace_header(_TRANSFER, encoding.cte)
    return message


def write_header(name: str, value: str, document: Document) -> None:
    if name == "Subject":
        document.heading(1, value)
    else:
        document.line(f"{name}: {value}")


def write_plain_body(body: str, document: Document) -> None:
    lines = document.redacted(body).splitlines()
    for depth, quoted in groupby(lines, key=_quote_depth):
        block = "\n".join(line.lstrip("> ") if depth else line for line in quoted)
        with document.quoting(depth > 0):
            text.write(block, document)


def _quote_depth(line: str) -> int:
    marks = _QUOTED.match(line)
    return marks[0].count(">") if marks else 0


def _write_message(message: EmailMessage, document: Document) -> None:
    for name in ("Subject", "From", "To", "Cc", "Date"):
        if value := message[name]:
            raw = str(value).encode("utf-8", "surrogateescape")
            write_header(name, raw.decode(errors="replace"), document)
    _write_part(message, document)


def _write_part(part: EmailMessage, document: Document) -> None:
    kind = part.get_content_type()
    payload = part.get_payload()
    children = (
        [child for child in payload if isinstance(child, EmailMessage)]
        if part.is_multipart()
        else []
    )
    if kind == "multipart/alternative":
        # Mail programs show the HTML, and a sender may put other words in the plain text.
        if body := part.get_body(("html", "plain")):
            _write_part(body, document)  # type: ignore[arg-type]
    elif kind == "message/rfc822":
        for child in children:
            _write_message(child, document)
    elif children:
        for child in children:
            _write_part(child, document)
    elif part.is_attachment() or kind not in ("text/plain", "text/html"):
        _write_attachment(part, document)
    elif kind == "text/html":
        html.write(_content(part), document, is_web_page=False, is_mail=True)
    elif str(part.get_param("format")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        write_plain_body(
            re.sub(r"(?<!--) \r?\n(?=[^\r\n])(?:>+ ?)?", joint, _content(part)), document
        )
    else:
        write_plain_body(_content(part), document)


def _write_attachment(part: EmailMessage, document: Document) -> None:
    if part.get_content_maintype() == "image" and not part.is_attachment():
        document.leave_out(PICTURES)
        return
    name = part.get_filename() or part.get_content_type()
    document.line(f"Attachment: {name}")
    document.warn(f"The attachment {name} was not read. Add it as a source of its own.")


def _content(part: EmailMessage) -> str:
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    declared = part.get_content_charset("us-ascii")
    # Labels mean what they do to a browser: Latin-1 is Windows-1252, and GB2312 is GB18030.
    encoding = webencodings.lookup(declared)
    if declared == "us-ascii" or encoding is None or encoding.name == "replacement":
        return decode(data)
    return webencodings.decode(data, "gb18030" if encoding.name == "gbk" else encoding)[0]
