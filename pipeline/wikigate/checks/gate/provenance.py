"""Which files a change may touch, and whether its evidence really comes from its sources."""

from collections.abc import Callable, Iterator
from itertools import zip_longest

from wikigate.changes.record import read_record
from wikigate.checks.gate.diff import Diff, error
from wikigate.contract.model import CONTRACT_PATH
from wikigate.errors import RefusedError
from wikigate.finding import Finding
from wikigate.sources.evidence import Evidence
from wikigate.sources.secrets import find_secrets
from wikigate.wiki.snapshot import GitSnapshot, read_text

# Reads a source of a tree afresh.
Derive = Callable[[GitSnapshot, str], Evidence]


def path_findings(diff: Diff) -> Iterator[Finding]:
    layout = diff.layout
    for path in diff.paths:
        if diff.head.exists(path) and not diff.head.is_regular_file(path):
            yield error("path", path, "a change may hold only ordinary files. Remove this one.")
        elif layout.is_source(path) and diff.base.exists(path):
            yield error("source-altered", path, "a change never alters a source. Restore it.")
        elif path == CONTRACT_PATH:
            yield error("contract", path, "change the contract in a pull request of its own.")
        elif not (
            layout.is_markdown(path)
            or layout.is_evidence(path)
            or layout.is_record(path)
            or (layout.is_source(path) and path in diff.entries)
        ):
            message = f"a change writes only pages under {layout.wiki}/. Move this elsewhere."
            yield error("path", path, message)


def record_findings(diff: Diff, strict: bool) -> Iterator[Finding]:
    yield from diff.unreadable
    for path in filter(diff.layout.is_record, diff.paths):
        if not diff.base.exists(path):
            for kind in find_secrets(read_text(diff.head, path) or ""):
                yield error("secret", path, f"this holds a secret ({kind}). Revoke and remove it.")
        elif diff.head.exists(path) or strict:
            yield error("record", path, "a merged record is never edited. Restore it.")
        else:
            yield Finding("record", "warning", path, 1, "this reverts a change.")
    if strict and diff.paths and not diff.records and not diff.unreadable:
        message = "this change has no record. Make it with `wikigate ingest` or `wikigate apply`."
        yield error("record", diff.layout.records_folder, message)
    for path, entry in diff.entries.items():
        evidence = diff.after.evidence(diff.layout.evidence_of(path))
        found = (diff.head.version(path) or "", evidence.blob if evidence else "")
        if not diff.layout.is_source(path) or found != (entry.blob, entry.blob):
            message = "the record, the evidence and the source differ. Ingest the source again."
            yield error("record", path, message)


def undo_findings(diff: Diff) -> Iterator[Finding]:
    """An undo excuses deletions, so it must name a merged change and only what that one cited."""
    for record, undoing in ((r, undoing) for r in diff.records for undoing in r.undoes):
        path = f"{diff.layout.records_folder}/{undoing.record}.yaml"
        claims = read_record(diff.head, path).claims() if diff.head.exists(path) else None
        if claims is None or not set(undoing.quotes or ()) <= {c.quote_hash for *_, c in claims}:
            message = f"it undoes what {undoing.record} never filed. Run `wikigate undo` again."
            yield error("record", record.path(diff.layout), message)


def evidence_findings(diff: Diff, strict: bool, derive: Derive) -> Iterator[Finding]:
    layout = diff.layout
    undone = {undoing.source for record in diff.records for undoing in record.undoes}
    for path in filter(layout.is_evidence, diff.paths):
        source, evidence = layout.source_of(path), diff.after.evidence(path)
        is_recorded = source in {*diff.entries, *undone} or path in diff.moved_evidence
        if strict and not is_recorded:
            yield error("evidence", path, "the record does not name this source. Restore the file.")
        elif evidence and not _is_moved_unchanged(diff, path, evidence):
            yield from _compared_with_source(diff, path, evidence, derive)
    for old in diff.moved_evidence:
        if diff.head.exists(layout.source_of(old)):
            yield error("record", old, "the record says that this source moved, but it has not.")


def _is_moved_unchanged(diff: Diff, path: str, evidence: Evidence) -> bool:
    """Merged evidence stays valid under a new name, whatever today's reader would make of it."""
    olds = (diff.before.evidence(old) for old, new in diff.moved_evidence.items() if new == path)
    source = diff.layout.source_of(path)
    return any(old and old.at(source, old.blob).lines == evidence.lines for old in olds)


def _compared_with_source(
    diff: Diff, path: str, evidence: Evidence, derive: Derive
) -> Iterator[Finding]:
    source = diff.layout.source_of(path)
    try:
        fresh = derive(diff.head, source)
    except RefusedError as refusal:
        yield error("evidence", path, f"its source cannot be read: {refusal}")
        return
    pairs = enumerate(zip_longest(evidence.lines, fresh.lines))
    row = next((row for row, (stored, derived) in pairs if stored != derived), None)
    recorded = diff.entries[source].reader if source in diff.entries else fresh.reader
    if row is not None and recorded != fresh.reader:
        message = (
            f"it was made by reader {recorded}, and this is {fresh.reader}, so it cannot be "
            "verified. `wikigate merge` carries it over if it can. If not, reject it and run "
            f"`wikigate ingest {source}`."
        )
        yield error("evidence-reader", path, message)
    elif row is not None:
        yield error("evidence", path, f"{source} does not yield this line. Restore the file.", row)
