"""What has merged, and what was reverted. Each record and commit is read once, then cached."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import pygit2

from wikigate.changes.record import Record, name_of, parse_record
from wikigate.contract.model import CONTRACT_PATH
from wikigate.forges.state import Span
from wikigate.wiki.snapshot import GitSnapshot, read_text
from wikigate.workflows.standing.spans import Version, by_version, cover_all, spans_of
from wikigate.workflows.standing.workspace import Workspace

# A plan as `Record.serialize` lays it out. It is nearly all of a record.
_PLAN = re.compile(r"\n  plan:(?:\n(?:   [^\n]*+)?(?=\n))++(?=\n(?:[a-z-]|  [a-z]|\Z))")


class Merged(NamedTuple):
    """A record in brief, as lists that JSON can hold."""

    id: str
    # The path and blob id of each source that it covers whole, and spans of the others.
    whole: list[list[str]]
    parts: list[dict[str, Any]]
    # The record id, source and blob id of each thing that it undoes.
    undoes: list[list[str]]
    # Every path that it names as a source, old or new.
    paths: list[str]

    @classmethod
    def of(cls, record: Record) -> "Merged":
        spans = spans_of(record)
        return cls(
            record.id,
            [[span.path, span.blob] for span in spans if cover_all([span])],
            [span.model_dump(mode="json") for span in spans if not cover_all([span])],
            [[undoing.record, undoing.source, undoing.blob] for undoing in record.undoes],
            record.source_paths + [e.moved_from for e in record.sources if e.moved_from],
        )

    @property
    def name(self) -> str:
        return name_of(self.id)

    @property
    def spans(self) -> list[Span]:
        whole = [Span(path=path, blob=blob) for path, blob in self.whole]
        return whole + [Span(**part) for part in self.parts]


def _in_brief(snapshot: GitSnapshot, path: str) -> Merged:
    def emptied(plan: re.Match[str]) -> str:
        # The line breaks stay, so that a mistake further down is given its true line.
        return "\n  plan: {source: ''}" + "\n" * (plan[0].count("\n") - 1)

    return Merged.of(parse_record(_PLAN.sub(emptied, read_text(snapshot, path) or ""), path))


class History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._base, self._snapshot = workspace.base, workspace.snapshot
        self._layout = workspace.layout

    @cached_property
    def merged(self) -> dict[str, Merged]:
        """By the record's path."""
        snapshot, folder = self._snapshot, self._layout.records_folder
        found = self._workspace.cache.facts(
            "record in brief",
            {path: blob for path, blob in snapshot.files(folder).items() if path.endswith(".yaml")},
            lambda path: _in_brief(snapshot, path),
        )
        return {path: Merged(*fields) for path, fields in found.items()}

    @cached_property
    def evidenced(self) -> dict[str, str]:
        """For each source that has evidence in the wiki, the blob that it was made from."""

        def header_blob(path: str) -> str:
            return (read_text(self._snapshot, path) or "").partition("\n")[0].strip()[-40:]

        files = self._snapshot.files(self._layout.evidence_folder)
        found = self._workspace.cache.facts("evidence", files, header_blob)
        return {self._layout.source_of(path): blob for path, blob in found.items()}

    @cached_property
    def partly_covered(self) -> dict[Version, list[Span]]:
        """The merged spans of each version that no one record covers whole."""
        records = self.merged.values()
        whole = {(path, blob) for record in records for path, blob in record.whole}
        parts = by_version(Span(**part) for record in records for part in record.parts)
        return {version: spans for version, spans in parts.items() if version not in whole}

    @cached_property
    def reverted(self) -> list[Merged]:
        """Records that left the base branch, each with the sources that stayed behind."""
        kind = f"reverted {self._layout}"
        known, found = self._workspace.cache.recall(kind), []
        for commit in self._mainline():
            if known and known[0] == str(commit.id):
                found += [Merged(*fields) for fields in known[1]]
                break
            found += self._reverted_by(commit)
        # A shallow clone may see further next time.
        if not self._workspace.repository.git.is_shallow:
            self._workspace.cache.remember(kind, [str(self._base), found])
        return found

    def _mainline(self) -> Iterator[pygit2.Commit]:
        git = self._workspace.repository.git
        commit = git[self._base].peel(pygit2.Commit)
        while commit.parent_ids and commit.parent_ids[0] in git and CONTRACT_PATH in commit.tree:
            yield commit
            commit = commit.parents[0]

    def _reverted_by(self, commit: pygit2.Commit) -> Iterator[Merged]:
        repository, folder = self._workspace.repository, self._layout.records_folder
        newer, older = repository.snapshot(commit.id), repository.snapshot(commit.parent_ids[0])
        now, before = newer.version(folder), older.version(folder)
        if before in (now, None):
            return
        # Nearly every commit only adds a record, which shows without opening the folder.
        size = repository.git.odb.read_header
        if now and before and size(pygit2.Oid(hex=now))[1] > size(pygit2.Oid(hex=before))[1]:
            return
        for path in newer.changed_since(older, folder):
            if path.endswith(".yaml") and not newer.exists(path):
                record = _in_brief(older, path)
                yield record._replace(
                    whole=[pair for pair in record.whole if _holds(newer, *pair)],
                    parts=[p for p in record.parts if _holds(newer, p["path"], p["blob"])],
                )


def _holds(snapshot: GitSnapshot, path: str, blob: str) -> bool:
    return (snapshot.version(path) or "") == blob
