"""The default contract, with the settings that an existing wiki implies written into it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from wikigate.checks.claims.language import language_of
from wikigate.checks.lint.context import Context
from wikigate.checks.lint.dialect import foreign_rules
from wikigate.checks.lint.folders import ConfinedFolder
from wikigate.checks.lint.survey import Survey
from wikigate.contract.load import SCHEMA_FOLDER
from wikigate.contract.model import CONTRACT_PATH
from wikigate.phrases import counted
from wikigate.wiki.page import Page
from wikigate.wiki.references import wikilinks
from wikigate.wiki.snapshot import FolderSnapshot
from wikigate.workflows.starting.adoption.folders import existing_layout, without_templates
from wikigate.workflows.starting.adoption.page_types import page_types

_LANGUAGE_OF_SCRIPT = {
    "CJK": "Chinese", "HANGUL": "Korean", "GREEK": "Greek", "HEBREW": "Hebrew", "THAI": "Thai",
}  # fmt: skip
_MOST_TAGS = 40
_LANGUAGE_SAMPLE = 40


@dataclass(frozen=True)
class Fitted:
    contract: bytes
    notes: list[str]


def fitted_contract(root: Path) -> Fitted:
    """The default contract as it is, where there is no wiki yet."""
    text = (SCHEMA_FOLDER / "contract.yaml").read_text(encoding="utf-8")
    # A symbolic link must not bring another file's words into the contract.
    layout = existing_layout(ConfinedFolder(root.resolve()))
    if layout is None:
        return Fitted(text.encode(), [])
    files = ConfinedFolder(root.resolve(), layout)
    survey = Survey(Context(files, layout, None))
    pages = [page for path in survey.pages if (page := Page.read(files, path, layout))]
    pages = without_templates(pages, FolderSnapshot(root), layout)
    settings: dict[str, Any] = {"folders": {"sources": layout.sources, "wiki": layout.wiki or "."}}
    notes = []
    if pages:
        waived = foreign_rules(survey)
        # Its old prose is not held to line citations. The gate still is, for whatever is added.
        waived += [] if all(page.claims for page in pages) else ["uncited-claim"]
        uncited = sum(survey.facts(page.path).names_origin is False for page in pages)
        waived += ["uncited-page"] if 4 * uncited > len(pages) else []
        settings |= {
            "language": _language(pages),
            "page_types": page_types(pages, layout),
            "links": _links(pages),
            "tags": _tags(pages),
            "lint": dict.fromkeys(waived, "off"),
        }
        notes.append(
            f"Adopted {counted(len(pages), 'page')} in {layout.wiki or '.'}/, with sources in "
            f"{layout.sources}/. Check the language and the page types in {CONTRACT_PATH}."
        )
    for key, value in settings.items():
        text = _with_setting(text, key, value)
    return Fitted(text.encode("utf-8", "replace"), notes)


def _with_setting(contract: str, key: str, value: Any) -> str:
    """Replaces one top-level key, and keeps the comments around it."""
    written = yaml.safe_dump({key: value}, sort_keys=False, allow_unicode=True, width=1000)
    return re.sub(rf"^{key}:.*\n(?: .*\n)*", lambda _: written, contract, count=1, flags=re.M)


def _language(pages: Sequence[Page]) -> str:
    sample = pages[:: len(pages) // _LANGUAGE_SAMPLE + 1]
    found = Counter(language_of(page.body) for page in sample).most_common(1)[0][0]
    name = _LANGUAGE_OF_SCRIPT.get(found, found)
    return name if name.istitle() else "the language of the existing pages"


def _links(pages: Sequence[Page]) -> str:
    """The kind that most links between the pages are."""
    paths = (path for page in pages for path in page.linked_paths)
    in_markdown = sum(map(pages[0].layout.is_page, paths))
    return "wikilinks" if sum(len(wikilinks(page)) for page in pages) > in_markdown else "markdown"


def _tags(pages: Sequence[Page]) -> list[str]:
    """Many tags are a habit of free tagging, and no list to hold anyone to."""
    tags = {tag.casefold(): tag for page in pages for tag in page.texts("tags") if tag}
    return sorted(tags.values()) if len(tags) <= _MOST_TAGS else []
