"""A page's text as HTML: sanitised first, then given the site's links, pictures and marks."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wikigate.reading.site.addresses import Links
from wikigate.reading.site.markup import ID_PREFIX, safe_html
from wikigate.reading.site.quotes import Quote, Quotes
from wikigate.wiki.claims import FOOTNOTE, PageClaim, without_code
from wikigate.wiki.layout import short_hash
from wikigate.wiki.markup import escape
from wikigate.wiki.page import HEADING, Page
from wikigate.wiki.references import WIKILINK, wikilink_target, wikilinks

_OTHER_SITE = re.compile(r"https?://|mailto:|//", re.IGNORECASE)
_WIKILINK_OR_EMBED = re.compile(f"(!?){WIKILINK.pattern}")


@dataclass(frozen=True)
class Body:
    html: str
    text: str
    quotes: list[Quote]
    outline: list[tuple[str, str]]


def _id(name: str) -> str:
    """As GitHub names a heading. Links get the same treatment, so either spelling finds it."""
    return ID_PREFIX + re.sub(r"[^\w\- ]", "", name.strip().lower()).replace(" ", "-")


def _is_in_link(node: LexborNode) -> bool:
    around = node.parent
    while around is not None and around.tag != "a":
        around = around.parent
    return around is not None


class Renderer:
    """Claims and wikilinks pass through the sanitiser as `<data>` elements with a key.

    The key holds a hash of the page, which the page cannot contain, so it cannot forge one.
    """

    def __init__(self, page: Page, links: Links, quotes: Quotes, new: Collection[str] = ()) -> None:
        """`new` holds the ids of claims to highlight."""
        self._page, self._links, self._new = page, links, new
        self._key = short_hash(page.text, length=16)
        self._held: dict[str, tuple[str, PageClaim | str]] = {}
        titles = {str(entry.get("id")): str(entry.get("title") or "") for entry in page.sources}
        self._quotes = {claim: list(quotes.of(page, claim, titles)) for claim in page.claims}
        distinct = dict.fromkeys(quote for found in self._quotes.values() for quote in found)
        self._numbers = {quote: number for number, quote in enumerate(distinct, 1)}
        # The dollar signs of two claims must not enclose a formula.
        html = safe_html(self._markdown(), with_formulas=not page.claims)
        self._document = LexborHTMLParser(f"<body>{html}")

    def render(self) -> Body:
        body = self._document.body
        assert body is not None
        first = next(body.iter(), None)
        if first and first.tag == "h1" and " ".join(first.text().split()) == self._page.title:
            first.decompose()
        text, outline = body.text(), self._name_places(body)
        for link in body.css("a[href]"):
            self._point_link(link)
        for image in body.css("img"):
            self._point_image(image)
        for holder in body.css("data"):
            self._fill(holder)
        return Body(body.inner_html or "", text, list(self._numbers), outline)

    def _hold(self, kind: str, value: PageClaim | str, content: str = "") -> str:
        key = f"{self._key}-{len(self._held)}"
        self._held[key] = kind, value
        return f'<data value="{key}">{content}</data>'

    def _markdown(self) -> str:
        page = self._page
        lines = dict(enumerate(page.body.split("\n"), page.body_start))
        pieces: dict[int, list[str]] = {}
        ends: dict[int, int] = {}
        for claim in page.claims:
            before = page.prose[claim.row][ends.get(claim.row, 0) : claim.start]
            pieces.setdefault(claim.row, []).append(before + self._marked(claim))
            ends[claim.row] = claim.end
        for row, end in ends.items():
            lines[row] = ("".join(pieces[row]) + page.prose[row][end:]).replace("\ufeff", "")
        named = set(wikilinks(page))
        for row in {link.row for link in named}:
            lines[row] = self._with_wikilinks(lines[row], row, named)
        self._drop_replaced_footnotes(lines)
        return "\n".join(lines.values())

    def _marked(self, claim: PageClaim) -> str:
        written = self._page.prose[claim.row][claim.start : claim.end - len(claim.marks)].rstrip()
        labels = {cited.label for cited in claim.citations}
        notes = [f"[^{label}]" for label in FOOTNOTE.findall(claim.marks) if label not in labels]
        text = written + "".join(notes) + self._hold("quotes", claim)
        is_block = "|" in without_code(written) or HEADING.match(written) or written[:2] == "[^"
        return text if is_block else self._hold("claim", claim, text)

    def _with_wikilinks(self, line: str, row: int, named: Collection[tuple[int, str]]) -> str:
        spoken = without_code(line)

        def held(found: re.Match[str]) -> str:
            target = wikilink_target(found[2])
            if spoken[found.start(2) - 1] != "[" or (row, target) not in named:
                return found[0]
            shown = escape(found[2].partition("|")[2].strip() or target)
            return self._hold("embed" if found[1] else "wikilink", target, shown)

        return _WIKILINK_OR_EMBED.sub(held, line)

    def _drop_replaced_footnotes(self, lines: dict[int, str]) -> None:
        """A claim's quote names its source, so a footnote that only claims use has no work left."""
        page = self._page
        labels = {cited.label.casefold() for claim in page.claims for cited in claim.citations}
        used = Counter(map(str.casefold, FOOTNOTE.findall("\n".join(lines.values()))))
        for label in labels & page.footnotes.keys():
            row = page.footnotes[label]
            if used[label] == 1 and not lines.get(row + 1, "").startswith((" ", "\t")):
                lines[row] = ""

    def _name_places(self, body: LexborNode) -> list[tuple[str, str]]:
        """Gives ids to headings and footnotes, and returns the main headings."""
        seen, outline = Counter[str](), []
        for node in body.css(":is(h1, h2, h3, h4, h5, h6, [id])"):
            name = (node.id or "").removeprefix(ID_PREFIX) or node.text()
            is_note = node.attrs.get("class") == "footnote-definition"
            wanted = _id(f"note {name}" if is_note else name)
            node.attrs["id"] = unique = f"{wanted}-{seen[wanted]}" if seen[wanted] else wanted
            seen[wanted] += 1
            if node.tag in ("h1", "h2"):
                outline.append((unique, node.text()))
        return outline

    def _point_link(self, link: LexborNode) -> None:
        target = link.attrs.get("href") or ""
        if link.parent and link.parent.attrs.get("class") == "footnote-reference":
            link.attrs["href"] = "#" + _id(f"note {unquote(target[1:])}")
        elif not _OTHER_SITE.match(target):
            path = self._links.linked(target)
            self._lead_to(link, path, unquote(target.partition("#")[2]))

    def _lead_to(self, link: LexborNode, path: str | None, place: str) -> None:
        """A link to anything that is not published becomes text."""
        if path and path.endswith(".md"):
            link.attrs["href"] = self._links.url(path) + (f"#{_id(place)}" if place else "")
            return
        del link.attrs["href"]
        link.attrs["class"] = "unlinked"

    def _point_image(self, image: LexborNode) -> None:
        target = image.attrs.get("src") or ""
        if target.startswith("data:image/"):
            return
        if address := self._links.picture(self._links.linked(target)):
            image.attrs["src"] = address
            return
        is_remote, text = _OTHER_SITE.match(target), image.attrs.get("alt") or "picture"
        if is_remote and not _is_in_link(image):
            image.replace_with(self._element("a", text, href=target, rel="noopener noreferrer"))
        else:
            image.replace_with(text)

    def _fill(self, holder: LexborNode) -> None:
        kind, value = self._held.get(holder.attrs.get("value") or "", ("", ""))
        if isinstance(value, PageClaim) and kind == "claim":
            del holder.attrs["value"]
            holder.attrs["class"] = "claim new" if value.id in self._new else "claim"
        elif isinstance(value, PageClaim):
            for quote in self._quotes[value]:
                holder.insert_before(self._cite(quote))
            holder.decompose()
        elif kind:
            name, _, place = value.partition("#")
            path = self._links.named(name)
            if kind == "embed" and (address := self._links.picture(path)):
                holder.replace_with(self._element("img", "", src=address, alt=holder.text()))
            else:
                self._lead_to(link := self._element("a", holder.text(), href=""), path, place)
                holder.replace_with(link)

    def _cite(self, quote: Quote) -> LexborNode:
        number = self._numbers[quote]
        attributes = {
            "class": f"cite {quote.doubt.tone}" if quote.doubt else "cite",
            "href": f"#quote-{number}",
            "aria-label": f"Quote {number}",
        }
        return self._element("a", str(number), **attributes)

    def _element(self, tag: str, text: str, **attributes: str) -> LexborNode:
        node = self._document.create_node(tag)
        for name, value in attributes.items():
            node.attrs[name] = value
        if text:
            node.insert_child(text)
        return node
