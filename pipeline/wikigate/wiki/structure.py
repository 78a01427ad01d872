"""What the Markdown parser says of a page's body. `first_row` is the body's place in its file."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wikigate.wiki.markup import PARSER

_STRUCTURE = frozenset({"Link", "Image", "CodeBlock", "HtmlBlock"})
# After any marks of lists and quotations: an indent, a fence or a tag.
_VERBATIM_START = re.compile(r"\n(?:[-*+>\d.) ]|\[\^[^\]\n]*+\]:)*+(?:[<\t]|```|~~~)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


class Link(NamedTuple):
    row: int
    target: str


def may_hold_verbatim(body: str) -> bool:
    """Whether a block of code or HTML is possible, which shows without parsing."""
    return "    " in body or bool(_VERBATIM_START.search("\n" + body.replace("\r", "\n")))


def verbatim_and_links(body: str, first_row: int) -> tuple[set[int], list[Link]]:
    """The rows of code and HTML blocks, and every link and picture."""
    verbatim: set[int] = set()
    links = []
    # The extra paragraph shows whether a block at the end was left open.
    for element, row, source in _events(_thinned(f"{body}\n\nend"), first_row, _STRUCTURE):
        if found := element.get("Link") or element.get("Image"):
            scheme = "mailto:" if found["link_type"] == "Email" else ""
            links.append(Link(row, scheme + found["dest_url"]))
        else:
            verbatim.update(range(row, row + source.count(b"\n", 0, -1) + 1))
    return verbatim, links


def html_lines(body: str, first_row: int) -> list[tuple[int, str]]:
    """Each line of raw HTML with its row, less comments."""
    return [
        (row + offset, line)
        for _, row, source in _events(body, first_row, frozenset({"HtmlBlock", "InlineHtml"}))
        for shown in [_COMMENT.sub(lambda c: "\n" * c[0].count("\n"), source.decode())]
        for offset, line in enumerate(shown.split("\n"))
    ]


def heading_texts(body: str) -> list[str]:
    """The Markdown of every heading, underlined and quoted ones too."""
    found = _events(body, 0, frozenset({"Heading"}))
    return [source.decode().partition("\n")[0].strip("# \t\r") for *_, source in found]


def _events(body: str, row: int, kinds: frozenset[str]) -> Iterator[tuple[Any, int, bytes]]:
    """The parser's elements of these kinds: the details, first row and source of each."""
    data, position = body.encode(), 0
    events: Any = PARSER.events_with_range(body)
    for event, span in events:
        if "Start" in event:
            event = event["Start"]
        elif "InlineHtml" not in event:
            continue
        if event == "HtmlBlock":
            event = {event: None}
        if type(event) is dict and not kinds.isdisjoint(event):
            row += data.count(b"\n", position, span["start"])
            position = span["start"]
            yield event, row, data[position : span["end"]]


def _thinned(body: str) -> str:
    """Blocks that can hold no link, code or HTML shrink to a word, and the rows stay the same.

    Each table cell and emphasis is an event, so this spares the parser most of its work. A block
    before an indented one stays, since it decides whether that is code or part of a list.
    """
    blocks, is_before_margin, next_thinned = body.split("\n\n"), False, 0
    # Without any HTML, a ">" can only open a quotation.
    has_html = "<" in body
    for position in range(len(blocks) - 1, -1, -1):
        if not (block := blocks[position].lstrip("\n")):
            continue
        is_at_margin = block[:1] > " "
        is_thinned = is_at_margin and is_before_margin and not (
            "[" in block or (has_html and ("<" in block or ">" in block))
            or "\t" in block or "    " in block
            or ("`" in block and "```" in block) or ("~" in block and "~~~" in block)
        )  # fmt: skip
        if is_thinned:
            blocks[position] = blocks[position].removesuffix(block) + "x" + "\n" * block.count("\n")
            if next_thinned:
                # The first word of a run closes whatever was open, and the rest can go.
                blocks[next_thinned] = blocks[next_thinned].replace("x", "")
        is_before_margin, next_thinned = is_at_margin, position if is_thinned else 0
    return "\n\n".join(blocks)
