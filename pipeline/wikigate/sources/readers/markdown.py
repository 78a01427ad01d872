"""Markdown, rendered as GitHub would and then read as HTML."""

import re

import pyromark

from wikigate.sources.decoding import decode
from wikigate.sources.document import Document
from wikigate.sources.readers import html

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_WIKILINKS
)
_FRONTMATTER = re.compile(r"(---|\+\+\+) *\n((?=[\w\"-]+ ?[:=]).*?)\n\1 *(?:\n|$)", re.DOTALL)
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*)")
_INLINE_TAGS = {
    "a", "abbr", "b", "big", "br", "cite", "code", "col", "colgroup", "del", "em", "font", "i",
    "img", "input", "ins", "kbd", "mark", "picture", "q", "rp", "rt", "ruby", "s", "samp", "small",
    "source", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
}  # fmt: skip


def read(data: bytes, document: Document) -> None:
    write(decode(data), document)


def write(text: str, document: Document) -> None:
    text = document.redacted(text)
    if frontmatter := _FRONTMATTER.match(text):
        document.code(frontmatter[2])
        text = text[frontmatter.end() :]
    rendered = pyromark.html(text, options=_OPTIONS)
    closed = {name.lower() for slash, name in _TAG.findall(rendered) if slash}
    markup = _INLINE_TAGS | html.BLOCKS | closed - {"title", "textarea"}
    # `List<String>` and `<your name>` are words to their author, though a browser drops them.
    rendered = _TAG.sub(
        lambda tag: tag[0] if tag[2].lower() in markup else "&lt;" + tag[0][1:], rendered
    )
    html.write("<body>" + rendered, document, is_web_page=False)
