"""Reduces a model's text to the plain sentence that it meant."""

import re

from wikigate.sources.secrets import redact
from wikigate.wiki.markup import one_line

_MARKUP = re.compile(
    r"!?\[(?P<link>[^\[\]]{0,300})\]\([^()]{0,2000}\)"
    r"|\[\[(?:[^\[\]|]{0,300}\|)?(?P<wikilink>[^\[\]]{1,300})\]\]"
    r"|\*\*(?P<bold>[^*]{1,600})\*\*"
    r"|(?<![\w*])\*(?P<italic>\w[^*]{0,600})\*(?![\w*])"
    r"|`(?P<code>[^`]{1,600})`"
    r"|</?[A-Za-z][^<>]{0,300}>|<!--.{0,600}?-->"
    r"| ?\[(?:\^[^\[\]]{1,80}|(?:[Ll]ines? ?|L)?\d+(?: ?[,–-] ?\d+)*)\]"
    r"| ?\([Ll]ines? \d+(?: ?[,–-] ?\d+)*\)"
    r"| \[[^\[\]]{1,40}\]$|\[(?P<aside>[^\[\]]{1,600})\]"
)
_BROKEN_OFF = re.compile(r"(?:[,;(\[“]| ['\"]| (?:a|an|and|the|or))$")
_WRAPPED = re.compile(r"""\(([^()]*)\)|"([^"]*)"?|“([^“”]*)”|'([^']*)'?|[:,.] (.*)""")
_BLOCK_MARKER = re.compile(r"^(?:(?:#{1,6}|[-*+>]) )+")


def tidy(text: str, quote: str = "") -> str:
    """What looks like markup stays if the source has it too: it is then the subject matter."""

    def visible(found: re.Match[str]) -> str:
        return found[0] if found[0].strip() in quote else "".join(filter(None, found.groups()))

    text = _BLOCK_MARKER.sub("", one_line(_MARKUP.sub(visible, one_line(text))))
    wrapped = _WRAPPED.fullmatch(text) if text not in quote else None
    return redact("".join(filter(None, wrapped.groups())).strip() if wrapped else text)


def is_broken_off(text: str, quote: str) -> bool:
    """Small models end a JSON string at the first quotation mark that they copy."""
    is_elided = any(dots in text and dots not in quote for dots in ("...", "…"))
    return is_elided or (bool(_BROKEN_OFF.search(text)) and not quote.endswith(text))
