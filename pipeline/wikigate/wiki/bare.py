"""Where the pages and sources of a wiki with no contract lie."""

from collections.abc import Callable

from wikigate.wiki.layout import Layout


def bare_layout(name: str, exists: Callable[[str], bool]) -> Layout:
    """`name` is the folder's own. `exists` takes a path from it; a folder's ends in a slash."""
    has_raw = exists("raw/") and not exists("raw/index.md")
    if exists("wiki/") and not exists("index.md"):
        return Layout("wiki", "sources" if not has_raw and exists("sources/") else "raw")
    is_other = name == "wiki" and not exists("../raw/") and exists("../sources/")
    return Layout("", "raw" if has_raw else "../sources" if is_other else "../raw")
