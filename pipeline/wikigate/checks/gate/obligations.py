"""What the contract asks of every change: its bookkeeping, its operations and its limits."""

import re
from collections.abc import Iterator

from wikigate.checks.gate.additions import new_claims
from wikigate.checks.gate.diff import Diff, error
from wikigate.checks.lint.rules import RULES
from wikigate.checks.lint.survey import Survey
from wikigate.contract.load import parse_contract
from wikigate.contract.model import CHANGELOG_PATH, CONTRACT_PATH, OPERATION_MEANINGS, Operation
from wikigate.errors import UsageError
from wikigate.finding import Finding
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import read_text


def bookkeeping_findings(diff: Diff) -> Iterator[Finding]:
    layout, survey = diff.layout, Survey(diff.after)
    for _, new in diff.pages():
        if not diff.base.exists(new.path) and not survey.is_listed(new.path):
            yield error("index", new.path, "its folder's index.md does not list it. Add the line.")
    logged = [read_text(snapshot, layout.log) or "" for snapshot in (diff.base, diff.head)]
    entries = [len(re.findall(r"^(?:[-*] |## \[)", log, re.MULTILINE)) for log in logged]
    if diff.records and entries[1] <= entries[0]:
        yield error("log", layout.log, "the change has no log entry. Restore it.")
    for source, entry in diff.entries.items():
        if entry.plan and not _has_summary(diff, source):
            yield error("summary", source, "this source has no summary page. Restore it.")


def _is_summary(diff: Diff, page: Page) -> bool:
    return diff.contract.type_named(page.field("type")) == diff.contract.summary_type


def _has_summary(diff: Diff, source: str) -> bool:
    def is_among(paths: list[str]) -> bool:
        pages = filter(None, map(diff.after.page, filter(diff.layout.is_page, paths)))
        return any(
            _is_summary(diff, page)
            and diff.layout.resolve(page.path, page.field("resource")) == source
            for page in pages
        )

    return is_among(diff.paths) or is_among(list(diff.head.files(diff.layout.wiki)))


def _operations(diff: Diff, old: Page, new: Page) -> Iterator[Operation]:
    is_bookkeeping = _is_summary(diff, new) or new.path == diff.questions_path
    is_new = not diff.base.exists(new.path)
    if not is_bookkeeping and (is_new or new_claims(old, new)):
        yield "create" if is_new else "extend"
    if sum(map(len, new.disputes)) > sum(map(len, old.disputes)):
        yield "dispute"
    if new_claims(new, old):
        yield "withdraw"


def limit_findings(diff: Diff) -> Iterator[Finding]:
    contract, limits = diff.contract, diff.contract.limits
    for old, new in diff.pages() if diff.records else ():
        for operation in _operations(diff, old, new):
            if not any(contract.allows(record.workflow, operation) for record in diff.records):
                who, what = diff.records[0].workflow, OPERATION_MEANINGS[operation]
                yield error("operation", new.path, f"the contract does not let {who} {what}.")
    added = [len(new_claims(old, new)) for old, new in diff.pages()]
    measures = {
        "pages": (sum(map(bool, added)), limits.pages),
        "claims": (sum(added), limits.claims),
        "tokens": (sum(record.usage.tokens for record in diff.records), limits.tokens),
        "cost": (sum(record.usage.cost or 0 for record in diff.records), limits.cost),
    }
    for name, (used, limit) in measures.items():
        if diff.records and limit and used > limit * len(diff.records):
            message = f"{used:g} exceeds limits.{name} ({limit:g}). Split the change, or raise it."
            yield error("limit", diff.records[0].path(diff.layout), message)


def contract_findings(diff: Diff) -> Iterator[Finding]:
    if CONTRACT_PATH not in diff.paths:
        return
    try:
        new = parse_contract(diff.head.read(CONTRACT_PATH) or b"", RULES)
    except UsageError as mistake:
        line = re.match(rf"{CONTRACT_PATH}:(\d+)", str(mistake))
        yield error("contract", CONTRACT_PATH, str(mistake), int(line[1]) - 1 if line else 0)
        return
    if new == diff.contract or not diff.base.exists(CONTRACT_PATH):
        return
    old_lines = set((read_text(diff.base, CHANGELOG_PATH) or "").splitlines())
    notes = set((read_text(diff.head, CHANGELOG_PATH) or "").splitlines()) - old_lines
    if new.version <= diff.contract.version:
        message = f"a changed contract needs a new version. Set it to {diff.contract.version + 1}."
        yield error("contract", CONTRACT_PATH, message)
    elif not any(re.search(rf"(?<!\d){new.version}(?!\d)", note) for note in notes):
        message = f"add a migration note under a heading such as `## Version {new.version}`."
        yield error("contract", CHANGELOG_PATH, message)
