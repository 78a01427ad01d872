"""From a page's Markdown to HTML that can run nothing, load nothing and imitate no mark."""

import base64
import re
from collections import Counter
from html import escape

import nh3
import pyromark

_OPTIONS = pyromark.Options
_AS_ON_GITHUB = (
    _OPTIONS.ENABLE_FOOTNOTES
    | _OPTIONS.ENABLE_TABLES
    | _OPTIONS.ENABLE_STRIKETHROUGH
    | _OPTIONS.ENABLE_TASKLISTS
    | _OPTIONS.ENABLE_GFM
)
# Keeps a page's ids apart from the site's own.
ID_PREFIX = "in-"
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_ALERTS = ("note", "tip", "important", "warning", "caution")
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - {"area", "map", "nav", "header", "footer", "aside", "article"}
    | {"tfoot"},
    attributes={
        **{tag: {"id"} for tag in (*_HEADINGS, "div", "span")},
        "a": {"href", "title", "id"},
        "img": {"src", "alt", "title", "width"},
        "data": {"value"},
        "details": {"open"},
        "abbr": {"title"},
        "ol": {"start"},
        "td": {"colspan", "rowspan", "align"},
        "th": {"colspan", "rowspan", "align"},
    },
    allowed_classes={
        "blockquote": {f"markdown-alert-{kind}" for kind in _ALERTS},
        "div": {"footnote-definition"},
        "sup": {"footnote-reference", "footnote-definition-label"},
        "span": {"math", "math-display"},
    },
    url_schemes={"http", "https", "mailto", "data"},
    id_prefix=ID_PREFIX,
)
# The parser writes these in ways that the sanitiser would drop.
_ALIGNMENT = re.compile(r'<(t[dh]) style="text-align: (\w+)">')
_CHECKBOX = re.compile(r'<input disabled="" type="checkbox"( checked="")?/>')
_HEADING_ID = re.compile(r" ?\{#([\w.:-]{1,200})\}(?=</h\d>)")
# Shown as text, as on GitHub: one that is never closed would swallow the rest of the page.
_RAW_TEXT_TAG = re.compile(
    r"<(?=/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)\b)", re.IGNORECASE
)
# Those left out have no end tag, or need none.
_NESTING_TAG = re.compile(r"<(/?)(?!(?:p|li|t[dhr]|d[dt]|[bh]r|img|input)[\s/>])([a-z][^\s/<>]*)")
_DEEPEST = 500
_SVG_SIZE = re.compile(rb"""\s(width|height|viewBox)=["']([\w .,%-]{1,80})["']""")
_FROM_ZERO = re.compile(rb'(viewBox=") *(?:[\d.-]+[ ,]+){2}')


def _is_too_deep(html: str) -> bool:
    """An HTML parser's time grows with the square of the depth."""
    depth, unclosed = 0, Counter[str]()
    for slash, tag in _NESTING_TAG.findall(html.lower()) if html.count("<") > _DEEPEST else ():
        step = -min(unclosed[tag], 1) if slash else 1
        unclosed[tag] += step
        if (depth := depth + step) > _DEEPEST:
            return True
    return False


def safe_html(markdown: str, with_formulas: bool) -> str:
    options = _AS_ON_GITHUB | _OPTIONS.ENABLE_MATH if with_formulas else _AS_ON_GITHUB
    html = _RAW_TEXT_TAG.sub("&lt;", pyromark.html(markdown, options=options))
    if _is_too_deep(html):
        return f"<pre>{escape(markdown)}</pre>"
    html = _HEADING_ID.sub(r'<span id="\1"></span>', _ALIGNMENT.sub(r'<\1 align="\2">', html))
    return _CLEANER.clean(_CHECKBOX.sub(lambda box: "☑" if box[1] else "☐", html))


def framed_svg(svg: bytes) -> bytes:
    """An SVG file that is opened runs its scripts. As a picture inside another, it cannot."""
    opening = svg.partition(b"<svg")[2].partition(b">")[0]
    size = b"".join(b' %s="%s"' % pair for pair in dict(_SVG_SIZE.findall(opening)).items())
    image = b'<image width="100%" height="100%" href="data:image/svg+xml;base64,'
    return b'<svg xmlns="http://www.w3.org/2000/svg"%s>%s%s"/></svg>' % (
        _FROM_ZERO.sub(rb"\g<1>0 0 ", size),
        image,
        base64.b64encode(svg),
    )
