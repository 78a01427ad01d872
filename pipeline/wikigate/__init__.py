"""Turns documents into checked, reviewable changes to a Markdown wiki."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wikigate.api import Wiki
    from wikigate.checks.claims import check_claim

__all__ = ["Wiki", "check_claim"]
_HOMES = {"Wiki": "wikigate.api", "check_claim": "wikigate.checks.claims"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts quickly.
    if name not in _HOMES:
        raise AttributeError(f"module 'wikigate' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
