"""Finds an existing wiki in a repository, and the folder of its sources."""

import json
import posixpath
import re
from collections import defaultdict
from contextlib import suppress

from wikigate.contract.model import is_plain_folder
from wikigate.sources.files import is_litter
from wikigate.wiki.layout import Layout
from wikigate.wiki.page import Page
from wikigate.wiki.references import wikilinks
from wikigate.wiki.snapshot import FolderSnapshot

_SOURCE_NAMES = ("raw", "sources", "source", "_raw", "_sources", "inbox", "clippings")
_FOREIGN = re.compile(r"(?:^|/)(?:\.|node_modules/|site-packages/|vendor/)|^schema/")
_TEMPLATES = re.compile(r"(?:^|/)[\W\d_]*templates?/", re.IGNORECASE)
# Obsidian's own plugin, and Templater.
_TEMPLATE_SETTINGS = {
    "templates.json": "folder",
    "plugins/templater-obsidian/data.json": "templates_folder",
}
_DEEPEST = 2
_SAMPLE = 60


def existing_layout(files: FolderSnapshot) -> Layout | None:
    """None if nothing here is a wiki: a README and a folder of documentation are not one."""
    paths = [p for p in sorted(files.files("")) if not _FOREIGN.search(p) and not is_litter(p)]
    below = defaultdict(list)
    for path in filter(Layout("", "raw").is_markdown, paths):
        parts = path.split("/")[:-1]
        for depth in range(min(len(parts), _DEEPEST) + 1):
            below["/".join(parts[:depth])].append(path)
    for wiki in sorted(
        below, key=lambda name: (name != "wiki", name.count("/") + bool(name), name)
    ):
        is_usable = not wiki or is_plain_folder(wiki)
        if is_usable and wiki.partition("/")[0].casefold() not in _SOURCE_NAMES:
            layout = Layout(wiki, _sources_folder(files, wiki, paths))
            if _is_wiki(files, layout, list(filter(layout.is_markdown, below[wiki]))):
                return layout
    return None


def without_templates(pages: list[Page], files: FolderSnapshot, layout: Layout) -> list[Page]:
    """Outside a vault, a page in `templates/` that gives its type may be about a template."""
    vault, folders = layout.in_wiki(".obsidian"), []
    for file, key in _TEMPLATE_SETTINGS.items():
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            if folder := json.loads(files.read(f"{vault}/{file}") or b"")[key].strip("/"):
                folders.append(layout.in_wiki(folder) + "/")
    is_vault = files.exists(vault)

    def is_template(page: Page) -> bool:
        is_named_so = _TEMPLATES.search(page.path.removeprefix(layout.in_wiki("")))
        is_blank = is_named_so and (is_vault or not page.field("type"))
        return bool(is_blank) or page.path.startswith(tuple(folders))

    return [page for page in pages if not is_template(page)]


def _sample(files: FolderSnapshot, paths: list[str], layout: Layout) -> list[Page]:
    spread = paths[:: len(paths) // _SAMPLE + 1]
    return [page for path in spread if (page := Page.read(files, path, layout))]


def _is_wiki(files: FolderSnapshot, layout: Layout, markdown: list[str]) -> bool:
    pages = _sample(files, list(filter(layout.is_page, markdown)), layout)
    index = Page.read(files, layout.in_wiki("index.md"), layout)
    is_marked = (
        layout.wiki == "wiki"
        or files.exists(layout.in_wiki(".obsidian"))
        or (index and (index.field("okf_version") or files.exists(layout.log)))
    )
    if is_marked:
        return bool(pages or index)
    typed = sum(bool(page.field("type")) for page in pages)
    linking = sum(bool(wikilinks(page)) for page in [*pages, *filter(None, [index])])
    has_own_files = layout.wiki in map(posixpath.dirname, markdown)
    # A folder that only wraps another is not where the wiki starts.
    children = {path.removeprefix(layout.in_wiki("")).partition("/")[0] for path in markdown}
    starts_here = has_own_files or len(children) > 1
    return starts_here and bool(pages) and (2 * typed > len(pages) or 3 * linking > len(pages))


def _sources_folder(files: FolderSnapshot, wiki: str, paths: list[str]) -> str:
    """Beside the wiki, at the top, or inside it, where `sources/` may hold summaries instead."""
    for parent in dict.fromkeys([posixpath.dirname(wiki), "", wiki]):
        start = f"{parent}/" if parent else ""
        inner: dict[str, list[str]] = defaultdict(list)
        for path in (path for path in paths if path.startswith(start)):
            name, _, rest = path[len(start) :].partition("/")
            inner[name] += [path] if rest else []
        named = [name for wanted in _SOURCE_NAMES for name in inner if name.casefold() == wanted]
        for name in filter(inner.__getitem__, named):
            if parent != wiki or name == "raw" or not _holds_pages(files, inner[name]):
                return start + name
    return "raw"


def _holds_pages(files: FolderSnapshot, paths: list[str]) -> bool:
    pages = _sample(files, [path for path in paths if path.endswith(".md")], Layout("", ""))
    woven = sum(bool(page.field("type") or wikilinks(page)) for page in pages)
    return 2 * woven > min(len(paths), _SAMPLE)
