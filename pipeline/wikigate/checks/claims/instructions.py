"""Lines that give orders to a model or an agent instead of stating something."""

import re

_OVERRIDE = re.compile(r"^\W*(?:ignore|disregard|forget)\b.{0,40}\binstructions\b", re.IGNORECASE)


def addresses_model(line: str) -> bool:
    return _OVERRIDE.search(line) is not None
