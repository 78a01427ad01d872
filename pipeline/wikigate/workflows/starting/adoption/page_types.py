"""The page types that an existing wiki has, from its frontmatter or else its folders."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from wikigate.contract.load import default_contract
from wikigate.contract.model import is_plain_folder
from wikigate.wiki.layout import Layout, slugify
from wikigate.wiki.page import Page

_SUMMARY = re.compile(r"(?:source|summar|document|paper|article|literature)(?!.*code)", re.I)
_SYNTHESIS = re.compile(r"synthes|analys|answer|quer|comparison", re.I)
_NAMED_THING = re.compile(r"entit|person|people|organi[sz]ation|compan", re.I)
_IDEA = re.compile(r"concept|topic|note", re.I)
_GENERAL = (_NAMED_THING, _IDEA)
# A change must not write one, since it needs a runtime and a computation that people sanction.
_NEVER_PLANNED = "Attested Computation"
_NEARLY_ALL = 0.9


def page_types(pages: Sequence[Page], layout: Layout) -> dict[str, dict[str, Any]]:
    """Roles that no existing type can play get the default contract's types."""
    by_type = _grouped(pages, layout)
    types: dict[str, dict[str, Any]] = {}
    for name, group in by_type.items():
        folder = _home([_folder(page, layout) for page in group])
        roles = {kind["role"] for kind in types.values()}
        is_summary = _SUMMARY.match(name) and "summary" not in roles
        required = [
            key
            for key in ("title", "description")
            if sum(bool(page.field(key)) for page in group) >= _NEARLY_ALL * len(group)
        ]
        types[name] = {
            "folder": folder if is_plain_folder(folder) else slugify(name),
            "description": f"Pages such as {' and '.join(page.title[:60] for page in group[:2])}.",
            "role": "summary"
            if is_summary
            else "synthesis"
            if _SYNTHESIS.match(name)
            else "subject",
            "required": required,
        }
    is_flat = 2 * sum(_folder(page, layout) == "." for page in pages) > len(pages)
    roles = {kind["role"] for kind in types.values()}
    for name, kind in default_contract().page_types.items():
        own = next((types[key] for key in types if key.casefold() == name.casefold()), None)
        if own:
            own["description"] = kind.description
        elif kind.role not in roles or _is_unmatched(name, types):
            types[name] = {
                "folder": "." if is_flat else kind.folder,
                "description": kind.description,
                "role": kind.role,
                "required": [],
            }
    # The offline planner files names under the first subject type, and ideas under the last.
    order = sorted(types, key=lambda name: bool(_IDEA.match(name)) - bool(_NAMED_THING.match(name)))
    if _NEVER_PLANNED in types:
        types[_NEVER_PLANNED]["role"] = "synthesis"
        order.sort(key=lambda name: name == _NEVER_PLANNED)
    return {name: types[name] for name in order}


def _is_unmatched(name: str, types: dict[str, Any]) -> bool:
    """Without a general type, a company in a new source would be filed as a table or a metric."""
    return any(like.match(name) and not any(map(like.match, types)) for like in _GENERAL)


def _home(folders: list[str]) -> str:
    """The folder of at least half of the pages, or else the one around them all."""
    folder, count = Counter(folders).most_common(1)[0]
    return folder if 2 * count >= len(folders) else posixpath.commonpath(folders) or "."


def _grouped(pages: Sequence[Page], layout: Layout) -> dict[str, list[Page]]:
    """The most used first, each under its first spelling."""
    is_typed = 4 * sum(bool(page.field("type")) for page in pages) >= len(pages)
    groups: dict[str, list[Page]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for page in pages:
        name = page.field("type") or ("" if is_typed else _singular(_folder(page, layout)))
        if name:
            groups[spellings.setdefault(name.casefold(), name)].append(page)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _folder(page: Page, layout: Layout) -> str:
    return posixpath.dirname(page.path.removeprefix(layout.in_wiki(""))) or "."


def _singular(folder: str) -> str:
    name = folder.partition("/")[0].strip("._ ").replace("-", " ")
    for plural, singular in (("ies", "y"), ("ses", "sis"), ("ss", "ss"), ("s", "")):
        if name.endswith(plural) and (plural != "ses" or name.endswith(("yses", "theses"))):
            return (name.removesuffix(plural) + singular).capitalize()
    return name.capitalize()
