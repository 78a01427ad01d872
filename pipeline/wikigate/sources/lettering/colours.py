"""Whether text can be told from what lies behind it."""

import re

WHITE = "FFFFFF"
UNKNOWN = "?"
LEAST_CONTRAST = 24
_HEX = re.compile(r"[0-9A-Fa-f]{6}")


def blends(colour: str, background: str) -> bool:
    """Both are `RRGGBB`. Anything else is a colour that is not known, and hides nothing."""
    if not (_HEX.fullmatch(colour) and _HEX.fullmatch(background)):
        return False
    channels = zip(bytes.fromhex(colour), bytes.fromhex(background), strict=True)
    return all(abs(a - b) < LEAST_CONTRAST for a, b in channels)


def from_name(colour: str) -> str:
    """Office files may name the two colours that text is usually hidden in."""
    return {"white": WHITE, "black": "000000"}.get(colour, colour)
