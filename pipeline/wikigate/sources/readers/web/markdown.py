"""Markdown, rendered as GitHub would and then read as HTML."""

import re

import pyromark

from wikigate.sources.decoding import decode
from wikigate.sources.document import Document
from wikigate.sources.readers.web import html, obsidian

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_WIKILINKS
)
_FRONTMATTER = re.compile(r"(---|\+\+\+) *\n((?=[\w\"-]+ ?[:=]).*?)\n\1 *(?:\n|$)", re.DOTALL)
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w:-]*)")
# Markdown takes the signs of `3*4*5` for emphasis, which would leave 345.
_PRODUCT = re.compile(r"<(?<=[0-9A-Za-z)]<)(em|strong)>([^<>]*)</\1>(?=[0-9A-Za-z(])")
_INLINE_TAGS = {
    "a", "abbr", "b", "big", "br", "cite", "code", "col", "colgroup", "del", "em", "font", "i",
    "img", "input", "ins", "kbd", "mark", "picture", "q", "rp", "rt", "ruby", "s", "samp", "small",
    "source", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
}  # fmt: skip
_RARE_TAG = re.compile(r"</?(?!(?:p|a|em|strong|code|li|t[dr])[ >])([A-Za-z][\w:-]*)")


def read(data: bytes, document: Document) -> None:
    text = obsidian.without_comments(document.redacted(decode(data)), document)
    text = _rendered(text, document)
    html.write(text, document, is_web_page=False)


def write(text: str, document: Document) -> None:
    html.write(_rendered(document.redacted(text), document), document, is_web_page=False)


def _rendered(text: str, document: Document) -> str:
    if frontmatter := _FRONTMATTER.match(text):
        document.code(frontmatter[2])
        text = text[frontmatter.end() :]
    text = pyromark.html(text, options=_OPTIONS)
    closed = {tag[1].lower() for tag in _CLOSING_TAG.finditer(text)}
    markup = _INLINE_TAGS | html.BLOCKS | closed - {"title", "textarea"}
    # `List<String>` and `<your name>` are words to their author, though a browser drops them.
    text = _RARE_TAG.sub(
        lambda tag: tag[0] if tag[1].lower() in markup else "&lt;" + tag[0][1:], text
    )
    text = _PRODUCT.sub(lambda match: match[2].join(["*" if match[1] == "em" else "**"] * 2), text)
    return "<body>" + text
