"""Between plain text and Markdown, such that text never becomes markup."""

import re
import unicodedata
from typing import Any

import pyromark

PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
)

# GitHub makes links of these even when they are escaped, but not inside a code span.
_SELF_LINKING = re.compile(
    r"((?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?:https?://|ftp://|www\.)[^\s`]*[^\s`.,;:!?)])",
    re.IGNORECASE,
)
_INLINE_MARKUP = re.compile(r"[\\`*\[\]<>~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|[!#]$")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[#=+:-]))")
# An escape or a code span, inside which nothing is markup.
LITERAL = r"\\.|`[^`]+`"
_NAME = r"[^\[\]\n|]{1,300}"
_WIKILINK = re.compile(rf"{LITERAL}|\[\[(?:(?P<target>{_NAME})\|)?(?P<shown>{_NAME})\]\](?!\()")
_OPENING, _CLOSING = "[[\ufdd0", "\ufdd0]]"
_JOINERS = "\u200c\u200d"


def one_line(text: str) -> str:
    """Without line breaks, control characters and the invisible ones that could hide a meaning."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    text = " ".join(text.split())
    if not text.isprintable():
        text = "".join(
            c for c in text if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
        )
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufffe", "").split())


def escape(text: str) -> str:
    """Markdown that shows exactly this one line of text."""
    pieces = _SELF_LINKING.split(text)
    for position, piece in enumerate(pieces):
        if position % 2:
            pieces[position] = f"`{piece}`"
        else:
            piece = _INLINE_MARKUP.sub(r"\\\g<0>", piece)
            # Two dollar signs on a line would be typeset as mathematics.
            pieces[position] = piece.replace("$", r"\$") if text.count("$") > 1 else piece
    return _BLOCK_START.sub(r"\1\\", "".join(pieces))


def plain(markdown: str) -> str:
    """The text that a reader sees in one line of inline Markdown."""
    if not re.search(r"[\\`*_\[<&~]", markdown):
        return " ".join(markdown.split())
    if "[[" in markdown:
        # The brackets stay until it is parsed: without them, `<[[not]]>` would vanish as a tag.
        markdown = _WIKILINK.sub(_marked, markdown)
    # The leading word keeps the line from being read as a heading, list or definition.
    events: Any = PARSER.events(f"x {markdown}")
    shown = (e.get("Text") or e.get("Code") or "" for e in events if isinstance(e, dict))
    text = "".join(shown)[1:].replace(_OPENING, "").replace(_CLOSING, "")
    return " ".join(text.split())


def _marked(found: re.Match[str]) -> str:
    return _OPENING + found["shown"] + _CLOSING if found["shown"] else found[0]


def unshown_targets(markdown: str) -> list[str]:
    """What `plain` leaves out of wikilinks, and GitHub displays all the same."""
    return [found["target"] for found in _WIKILINK.finditer(markdown) if found["target"]]


def link(text: str, target: str) -> str:
    return f"[{escape(text)}]({target})"
