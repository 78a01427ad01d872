"""Settings, which come only from the environment."""

import os

from wikigate.errors import UsageError


def setting(name: str) -> str:
    """An Action passes inputs that were not given as empty strings."""
    return os.environ.get(name, "").strip()


def number_setting(name: str, default: int) -> int:
    value = setting(name) or str(default)
    if not value.isdecimal() or not int(value):
        raise UsageError(f"{name} must be a whole number above zero, such as {default}.")
    return int(value)
