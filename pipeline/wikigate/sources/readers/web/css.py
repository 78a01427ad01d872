"""The rules, declarations and colours of CSS. tinycss2 is loaded only for a page that has any."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

from wikigate.sources.lettering.colours import UNKNOWN

Style = dict[str, str]

# Stands before the name of a property that is declared `!important`.
IMPORTANT = "!"
CLEAR = "clear"
_DECIDES_VISIBILITY = re.compile(
    r"display|visibility|opacity|font(?:-size)?|color|background(?:-color|-image)?|left|top"
    r"|text-indent|margin-left|(?:max-)?height|width|overflow|clip|transform|mso-hide"
    r"|text-decoration(?:-line)?|vertical-align"
)
_OTHER_READERS = re.compile(r"print|max-(?:device-)?width|prefers-|speech")
_NOT_THE_ELEMENT = re.compile(r"::|:(?:before|after|hover|focus)")


def rules_of(sheet: str | list[Any]) -> Iterator[tuple[str, Style]]:
    """Each selector with its style, for the rules that apply on a wide screen."""
    import tinycss2

    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True):
        if rule.type == "qualified-rule" and (style := _style(rule.content)):
            for is_comma, tokens in groupby(rule.prelude, key=lambda token: token == ","):
                selector = tinycss2.serialize(tokens).strip()
                if not (is_comma or _NOT_THE_ELEMENT.search(selector)):
                    yield selector, style
        elif (
            rule.type == "at-rule"
            and rule.lower_at_keyword in ("media", "layer", "supports")
            and not _OTHER_READERS.search(tinycss2.serialize(rule.prelude))
        ):
            yield from rules_of(rule.content or [])


@lru_cache(maxsize=2_000)
def declarations_of(attribute: str) -> Style:
    return _style(attribute)


def _style(block: str | list[Any]) -> Style:
    import tinycss2

    return {
        IMPORTANT * entry.important + entry.lower_name: tinycss2.serialize(entry.value)
        .strip()
        .lower()
        for entry in tinycss2.parse_blocks_contents(block, skip_comments=True)
        if entry.type == "declaration" and _DECIDES_VISIBILITY.fullmatch(entry.lower_name)
    }


@lru_cache(maxsize=2_000)
def colour_of(value: str) -> str:
    """`RRGGBB`, `CLEAR` or `UNKNOWN`."""
    from tinycss2.color4 import Color, parse_color

    colour = parse_color(value)
    if not isinstance(colour, Color):
        return UNKNOWN
    if colour.alpha < 0.1:
        return CLEAR
    if colour.alpha < 1 or colour.space not in ("srgb", "hsl", "hwb"):
        return UNKNOWN
    return bytes(round(255 * min(1, max(0, part))) for part in colour.to("srgb").coordinates).hex()
