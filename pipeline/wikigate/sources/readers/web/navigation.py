"""The parts of a web page that belong to the site around it."""

import re

from selectolax.lexbor import LexborNode

_NAVIGATION_ROLES = ("navigation", "banner", "contentinfo", "search", "menu", "dialog")
_NAVIGATION_NAME = re.compile(
    r"(?:^| )(?:(?:site-|main-|top-)?(?:nav|navbar|navigation|footer)|breadcrumbs?|skip-link"
    r"|cookie-(?:banner|notice|consent|bar)|navheader|navfooter|headerlink|mw-editsection)(?: |$)"
)
# These name content too, so they count only if they hold little but links.
_MENU_NAME = re.compile(r"(?:^|[ _-])(?:menu|sidebar|topbar|toolbar)(?: |$)|(?:^| )header(?: |$)")


def is_navigation(node: LexborNode) -> bool:
    attributes = node.attributes
    if node.tag == "nav" or attributes.get("role") in _NAVIGATION_ROLES:
        return True
    if node.tag in ("header", "footer"):
        ancestor = node.parent
        while ancestor and ancestor.tag not in ("article", "main", "section", "blockquote"):
            ancestor = ancestor.parent
        return ancestor is None and not node.css_first("h1")
    names = f"{attributes.get('id') or ''} {attributes.get('class') or ''}"
    if node.tag == "aside" or _MENU_NAME.search(names):
        linked = sum(len(link.text(strip=True)) for link in node.css("a[href]"))
        if linked > 0.7 * len(node.text(strip=True)) and not node.css_first("h1"):
            return True
    return node.tag != "section" and bool(_NAVIGATION_NAME.search(names))
