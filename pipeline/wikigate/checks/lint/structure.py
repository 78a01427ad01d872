"""Rules on frontmatter, links and indexes."""

import posixpath
from collections.abc import Iterator

from wikigate.checks.lint.context import Context, Problem
from wikigate.sources.secrets import find_secrets
from wikigate.wiki.page import DISPUTE_OPENING, Page


def frontmatter_problems(page: Page, wiki: Context) -> Iterator[Problem]:
    if not page.body_start:
        yield "frontmatter", 0, "this page has no frontmatter. Start it with ---, a type and ---."
    elif page.frontmatter_mistake:
        row, problem = page.frontmatter_mistake
        yield "frontmatter", row, f"the frontmatter cannot be read: {problem}. Correct the YAML."
    elif not page.field("type"):
        yield "missing-type", 0, "the frontmatter has no type. Add one, such as `type: Concept`."
    elif wiki.contract and (name := wiki.contract.type_named(page.field("type"))):
        for key in wiki.contract.page_types[name].required:
            if not page.fields.get(key):
                yield "missing-field", 0, f"the contract requires `{key}` for {name}. Add it."
    elif wiki.contract:
        known = ", ".join(wiki.contract.page_types)
        yield "unknown-type", 0, f"the contract has no type {page.field('type')}. Use {known}."


def link_problems(page: Page, wiki: Context) -> Iterator[Problem]:
    for link in page.links:
        path = wiki.layout.resolve(page.path, link.target)
        if path is None or path.startswith("..") or wiki.layout.is_evidence(path):
            continue
        if wiki.snapshot.exists(path.removeprefix(".")) or wiki.snapshot.exists(path):
            continue
        if wiki.layout.is_source(path):
            yield "source-missing", link.row, f"{path} is gone. Run `wikigate ingest` to follow it."
        elif not wiki.snapshot.exists(f"{path}.md"):
            yield "broken-link", link.row, f"{path} does not exist. Correct or remove the link."


def is_listed(path: str, wiki: Context) -> bool:
    index = wiki.page(posixpath.join(posixpath.dirname(path), "index.md"))
    return index is not None and path in index.linked_paths


def index_problems(page: Page, wiki: Context) -> Iterator[Problem]:
    index = posixpath.join(posixpath.dirname(page.path), "index.md")
    if wiki.snapshot.exists(index) and not is_listed(page.path, wiki):
        yield "not-in-index", 0, f"{index} does not list this page. Add a line for it."


def content_problems(page: Page, wiki: Context) -> Iterator[Problem]:
    for block in page.disputes:
        if page.prose[block.start] == DISPUTE_OPENING[0]:
            yield "contradiction", block.start, "sources disagree here. Decide which one holds."
    for kind in find_secrets(page.text):
        row = next((row for row, line in enumerate(page.lines) if kind in find_secrets(line)), 0)
        yield "secret", row, f"this looks like a secret ({kind}). Revoke it, then remove it."
