"""Rules on a page's frontmatter: those of OKF v0.1 and v0.2, then those of the contract."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from wikigate.checks.lint.policy import Policy
from wikigate.checks.lint.rules import Problem
from wikigate.phrases import clipped
from wikigate.wiki.page import Page

_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_ACTOR = re.compile(r"(?:human|process):\S.*|[^/:\s][^/]*/\S.*")
_SECOND_BLOCK = re.compile(r"\s*+---[ \r]*+\n(?:[\w-]++:.*+\n(?:(?:[ \t]|- ).*+\n)*+)++---")
_STATUSES = ("draft", "stable", "deprecated")
_FORMS: dict[str, tuple[type | tuple[type, ...], str]] = {
    "title": (str, "text"),
    "description": (str, "text"),
    "resource": (str, "one address or path"),
    "tags": (list, "a list, such as [a, b]"),
    "sources": (list, "a list of {resource: …}"),
    "generated": (dict, "{by: …, at: …}"),
    "verified": ((dict, list), "a list of {by: …, at: …}"),
    "usage_window": (dict, "{from: …, to: …}"),
    "parameters": (list, "a list of {name: …, type: …}"),
}
# Not OKF's, so any wording will do; only a date that no calendar has is wrong.
_CUSTOMARY_DATES = ("date", "created", "updated", "last_updated", "modified")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")
_NOT_READ = re.compile(r"\]\([^()\s]*+\)|\[\^[^\[\]]*+\]")


@lru_cache(maxsize=1024)
def instant(written: str) -> float | None:
    """Seconds since 1970. A day starts at midnight, and a time without a zone is UTC."""
    try:
        moment = datetime.fromisoformat(written) if _DAY.match(written) else None
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else None


def row_of(page: Page, key: str, value: object = "") -> int:
    """The row of a frontmatter key, or the first below it that holds `value`."""
    rows = range(page.body_start)
    start = next((row for row in rows if page.lines[row].startswith(f"{key}:")), 0)
    return next((row for row in rows[start:] if str(value) in page.lines[row]), start)


def shown(value: object) -> str:
    return f"“{clipped(' '.join(str(value).split()), 80)}”"


def frontmatter_problems(page: Page, policy: Policy | None) -> Iterator[Problem]:
    if not page.body_start:
        if page.lines[0].lstrip("\ufeff").rstrip() == "---" and ":" in "".join(page.lines[1:2]):
            yield "frontmatter", 0, "the frontmatter is never closed. End it with a line of ---."
        else:
            fix = "Start it with ---, a type and ---."
            yield "missing-frontmatter", 0, f"this page has no frontmatter. {fix}"
        return
    if page.frontmatter_mistake:
        row, problem = page.frontmatter_mistake
        yield "frontmatter", row, f"the frontmatter cannot be read: {problem}. Correct the YAML."
        return
    following = page.lines[page.body_start : page.body_start + 3]
    if "---" in "".join(following) and _SECOND_BLOCK.match(page.body):
        message = "a second frontmatter block shows as text. Merge it into the first."
        yield "second-frontmatter", page.body_start, message
    if not page.field("type"):
        yield "missing-type", 0, "the frontmatter has no type. Add one, such as `type: Concept`."
    elif policy:
        yield from _contract_problems(page, policy)
    yield from _form_problems(page)
    yield from _date_problems(page)
    yield from _trust_problems(page)


def _form_problems(page: Page) -> Iterator[Problem]:
    fields = page.fields
    for key, (kind, form) in _FORMS.items():
        if key in fields and not isinstance(fields[key], kind):
            yield "field-form", row_of(page, key), f"`{key}` should be {form}. Correct it."
    entries = fields.get("sources")
    if isinstance(entries, list):
        if not all(isinstance(entry, dict) and entry.get("resource") for entry in entries):
            message = "each entry of `sources` needs a `resource`. Add it."
            yield "field-form", row_of(page, "sources"), message
        ids = [str(entry["id"]) for entry in page.sources if "id" in entry]
        if len(set(ids)) < len(ids):
            message = "two entries of `sources` have one `id`. Rename one, and its footnotes."
            yield "field-form", row_of(page, "sources"), message
    if fields.get("type") == "Attested Computation" and not fields.get("runtime"):
        yield "field-form", 0, "an Attested Computation needs `runtime`. Add it."


def _dates(page: Page) -> Iterator[tuple[str, Any]]:
    fields = page.fields
    for key in ("timestamp", "stale_after"):
        if key in fields:
            yield key, fields[key]
    for key in _CUSTOMARY_DATES:
        if key in fields and _DAY.fullmatch(str(fields[key])):
            yield key, fields[key]
    for key, inner in (
        ("generated", "at"),
        ("verified", "at"),
        ("sources", "last_modified"),
        ("usage_window", "from"),
        ("usage_window", "to"),
    ):
        for entry in page.values(key) if key in fields else ():
            if isinstance(entry, dict) and inner in entry:
                yield key, entry[inner]


def _date_problems(page: Page) -> Iterator[Problem]:
    for key, value in _dates(page):
        if instant(str(value)) is None:
            fix = "Write it as 2026-03-04 or 2026-03-04T09:00:00Z."
            message = f"{shown(value)} in `{key}` is not a date. {fix}"
            yield "timestamp", row_of(page, key, value), message


def _trust_problems(page: Page) -> Iterator[Problem]:
    fields = page.fields
    for key in ("generated", "verified"):
        for entry in page.values(key) if isinstance(fields.get(key), dict | list) else ():
            actor = entry.get("by") if isinstance(entry, dict) else None
            if not _ACTOR.fullmatch(str(actor)):
                what = f"{shown(actor)} in `{key}` is no actor" if actor else f"`{key}` lacks `by`"
                message = f"{what}. Write tool/version, human:id or process:id."
                yield "actor", row_of(page, key, actor), message
            if key == "verified" and actor and "at" not in entry:
                yield "field-form", row_of(page, key, actor), "`verified` lacks `at`. Add the time."
    # `timestamp` marks a page of v0.1, in which `status` was the producer's own.
    if "timestamp" not in fields and fields.get("status", "stable") not in _STATUSES:
        message = f"{shown(fields['status'])} is not a status. Use draft, stable or deprecated."
        yield "status", row_of(page, "status"), message


def _contract_problems(page: Page, policy: Policy) -> Iterator[Problem]:
    written = page.field("type")
    if kind := policy.types.get(written.casefold()):
        name, _, _, required = kind
        for key in required:
            if not page.fields.get(key):
                yield "missing-field", 0, f"the contract requires `{key}` for {name}. Add it."
    else:
        known = ", ".join(name for name, *_ in policy.types.values())
        message = f"the contract has no type {shown(written)}. Use {known}."
        yield "unknown-type", row_of(page, "type"), message
    for tag in page.texts("tags") if policy.tags else ():
        if tag.casefold() not in map(str.casefold, policy.tags):
            message = f"the contract has no tag {shown(tag)}. Remove it, or add it there."
            yield "unknown-tag", row_of(page, "tags", tag), message


def length_problems(page: Page, policy: Policy | None) -> Iterator[Problem]:
    limit = policy and policy.page_words
    if limit and len(page.text) > limit:
        words = _WORD.findall(_NOT_READ.sub("", page.body))
        # The count stays out of the message, so that the gate knows an old finding again.
        if sum(any(map(str.isalnum, word)) for word in words) > limit:
            yield "page-length", 0, f"this page is over limits.page_words ({limit:,}). Split it."
