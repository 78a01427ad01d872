"""The page on which the sources' open questions are collected."""

import re
from collections.abc import Sequence

from wikigate.changes.draft import Draft
from wikigate.contract.model import Contract
from wikigate.wiki.body import BodyEdit
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.frontmatter import new_frontmatter
from wikigate.wiki.layout import Layout, relative_link
from wikigate.wiki.markup import escape, link
from wikigate.wiki.page import Page

TITLE = "Open questions"
DESCRIPTION = "What the sources leave unanswered. Delete a question once it is settled."
QUESTION_MARKS = ("?", "？", "؟")
QUESTION_LINE = re.compile(r"\* (.*[?？؟]) \(\[(?:\\.|[^\]\\])*\]\(([^()\s:]+)\)\)")


def _page_type(contract: Contract) -> str | None:
    return next((n for n, kind in contract.page_types.items() if kind.role == "synthesis"), None)


def questions_path(contract: Contract) -> str | None:
    """A contract without a synthesis type keeps questions in reviews only."""
    name = _page_type(contract)
    return name and Layout.of(contract).in_wiki(
        contract.page_types[name].folder, "open-questions.md"
    )


def add_questions(
    draft: Draft, questions: Sequence[str], summary: PageInfo, stamp: dict[str, str]
) -> None:
    path, page_type = questions_path(draft.contract), _page_type(draft.contract)
    if not (questions and path and page_type):
        return
    if draft.text(path) is None:
        kind = draft.contract.page_types[page_type]
        fields = {"type": page_type, "title": TITLE, "description": DESCRIPTION, "generated": stamp}
        if not set(kind.required) <= {*fields, *kind.defaults}:
            return
        text = f"{new_frontmatter({**kind.defaults, **fields})}\n# {TITLE}\n"
        draft.save(Page(path, text, draft.layout))
        draft.list_in_index(draft.page(path), page_type)
    edit, origin = (
        BodyEdit(draft.page(path)),
        link(summary.title, relative_link(path, summary.path)),
    )
    for question in questions:
        if f"* {escape(question)} (" not in edit.page.text:
            edit.add("", f"* {escape(question)} ({origin})")
    draft.save(edit.result())


def remove_questions(draft: Draft, summary: PageInfo) -> None:
    path = questions_path(draft.contract)
    if path and draft.text(path):
        edit = BodyEdit(draft.page(path))
        for row, line in edit.page.prose.items():
            found = QUESTION_LINE.fullmatch(line)
            if found and draft.layout.resolve(path, found[2]) == summary.path:
                edit.replace_row(row)
        draft.save(edit.result())
