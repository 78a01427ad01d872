"""What surrounds the claims says nothing of its own: links, markup, index lines and stamps."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from wikigate.changes.descriptions import neutral_description, source_description
from wikigate.checks.gate.additions import new_claims
from wikigate.checks.gate.diff import Diff, error, words_in
from wikigate.finding import Finding
from wikigate.phrases import clipped
from wikigate.wiki.claims import PageClaim
from wikigate.wiki.listings.indexes import ROOT_INDEX
from wikigate.wiki.markup import PARSER, one_line, plain, unshown_targets
from wikigate.wiki.page import Page, is_scaffolding

_LINK = re.compile(r"\[((?:\\.|[^\]\\\[])*)\]\(([^()\s]+)\)")
_BARE_POSITION = re.compile(r"¶|(?:L|lines? |pp?\. )?\d[\d–-]*")


def trimming_findings(diff: Diff) -> Iterator[Finding]:
    for old, new in diff.pages():
        for claim in new_claims(old, new):
            if _has_misleading_markup(claim, new):
                message = "a claim holds no HTML, picture, struck-out text or link to another site."
                yield error("markup", new.path, f"{message} Remove it.", claim.row)
        yield from _wikilink_targets(diff, old, new)
        yield from _link_texts(diff, old, new)
        yield from _stamps(diff, old, new)
    yield from _index_lines(diff)


def _has_misleading_markup(claim: PageClaim, page: Page) -> bool:
    events: Any = PARSER.events(f"x {claim.markdown}")
    for event in (event for event in events if isinstance(event, dict)):
        tag = event.get("Start", "")
        if "InlineHtml" in event or tag == "Strikethrough" or "Image" in tag:
            return True
        if "Link" in tag and page.layout.resolve(page.path, tag["Link"]["dest_url"]) is None:
            return True
    return False


def _wikilink_targets(diff: Diff, old: Page, new: Page) -> Iterator[Finding]:
    """The rules read only a wikilink's shown text, so the rest must be a page's file name."""
    known = set(unshown_targets(old.text))
    for row, line in new.prose.items() if "[[" in new.text else ():
        for target in sorted(set(unshown_targets(line)) - known):
            ending = "/" + target.removesuffix("\\").strip().removesuffix(".md").casefold() + ".md"
            if not any(f"/{path}".casefold().endswith(ending) for path in diff.after.files):
                message = f"“{clipped(target, 80)}” is not a page's file name. Correct the link."
                yield error("markup", new.path, message, row)


def _link_texts(diff: Diff, old: Page, new: Page) -> Iterator[Finding]:
    """Outside a sentence, a link is named after what it leads to."""
    rows = {*new.footnotes.values(), *(r for r, line in new.prose.items() if is_scaffolding(line))}
    places = [(row, new.prose[row]) for row in rows] + [(c.row, c.marks) for c in new.claims]
    known = {plain(text) for text, _ in _LINK.findall(old.text)}
    for row, text, target in (
        (r, plain(t), to) for r, line in places for t, to in _LINK.findall(line)
    ):
        path = diff.layout.resolve(new.path, target) or ""
        if text in known or _BARE_POSITION.fullmatch(text) or text == one_line(path):
            continue
        if evidence := diff.after.evidence(path):
            names = {evidence.position(number)[:60].strip() for number in evidence.citable()}
        else:
            pages = (
                wiki.page(path) for wiki in (diff.before, diff.after) if diff.layout.is_page(path)
            )
            names = {page.title for page in pages if page} | _planned(diff, "title")
        if text not in names:
            message = f"“{clipped(text, 80)}” is not the name of what it links to. Use that name."
            yield error("uncited", new.path, message, row)


def _stamps(diff: Diff, old: Page, new: Page) -> Iterator[Finding]:
    merges = [d for record in diff.records for d in record.decisions if d.action == "merge"]
    existed = diff.base.exists(new.path)
    earned = [] if existed else [{"by": f"human:{d.by}", "at": d.at} for d in merges]
    if any(stamp not in old.values("verified") + earned for stamp in new.values("verified")):
        yield error("stamp", new.path, "only a merge stamps `verified`. Remove the stamp.")
    is_withdrawn = any(record.withdrawn or record.undoes for record in diff.records) or any(
        not entry.blob for entry in diff.entries.values()
    )
    if existed and new.field("status") not in ("", old.field("status")) and not is_withdrawn:
        yield error("stamp", new.path, "this change has no cause to set `status`. Restore it.")


def _planned(diff: Diff, key: str) -> set[str]:
    """A reviewer may reword a page's title or description and leave the lines that repeat it."""
    plans = (entry.plan for entry in diff.entries.values() if entry.plan)
    return {getattr(page, key) for plan in plans for page in plan.pages}


def _index_lines(diff: Diff) -> Iterator[Finding]:
    """In whatever style an index has, its new lines repeat only titles and descriptions."""
    texts = [ROOT_INDEX, *_planned(diff, "title"), *_planned(diff, "description")]
    texts += [f"{name} {k.folder} {k.description}" for name, k in diff.contract.page_types.items()]
    texts += [source_description(path) for path in diff.entries]
    for _, page in diff.pages():
        texts += [page.path, page.title, page.field("description"), neutral_description(page.title)]
    allowed = words_in(*texts)
    for path in (p for p in diff.paths if posixpath.basename(p) == "index.md"):
        old, new = diff.before.page(path), diff.after.page(path)
        known = set(old.lines if old else ())
        for row, line in enumerate(new.lines if new else ()):
            if (
                line not in known
                and words_in(plain(line.replace("<", " ").replace("|", " "))) - allowed
            ):
                message = "an index line repeats a page's title and description, and no more."
                yield error("uncited", path, f"{message} Remove the rest.", row)
