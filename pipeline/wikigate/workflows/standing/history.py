"""What has merged, and what was reverted. Each record and commit is read once, then cached."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import pygit2

from wikigate.changes.brief import read_record_in_brief
from wikigate.changes.record import Record, name_of
from wikigate.contract.model import CONTRACT_PATH
from wikigate.errors import RefusedError
from wikigate.forges.state import Span
from wikigate.wiki.snapshot import GitSnapshot, read_text
from wikigate.workflows.standing.spans import Version, cover_all, spans_of
from wikigate.workflows.standing.workspace import Workspace


class Merged(NamedTuple):
    """A record in brief, as lists that JSON can hold."""

    id: str
    created: str
    # The path and blob id of each source that it covers whole, and spans of the others.
    whole: list[list[str]]
    parts: list[dict[str, Any]]
    # The record id, source and blob id of each thing that it undoes.
    undoes: list[list[str]]
    # The sources whose evidence it takes away by a move or an undo.
    ends: list[str]
    # Every path that it names as a source, old or new.
    paths: list[str]

    @classmethod
    def of(cls, record: Record) -> "Merged":
        spans, moved = spans_of(record), [e.moved_from for e in record.sources if e.moved_from]
        return cls(
            record.id,
            record.created,
            [[span.path, span.blob] for span in spans if cover_all([span])],
            [span.model_dump(mode="json") for span in spans if not cover_all([span])],
            [[undoing.record, undoing.source, undoing.blob] for undoing in record.undoes],
            moved + [undoing.source for undoing in record.undoes if undoing.quotes is None],
            moved + record.source_paths,
        )

    @property
    def name(self) -> str:
        return name_of(self.id)

    @property
    def spans(self) -> list[Span]:
        whole = [Span(path=path, blob=blob) for path, blob in self.whole]
        return whole + [Span(**part) for part in self.parts]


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
            f"record {Merged._fields}",
            {path: blob for path, blob in snapshot.files(folder).items() if path.endswith(".yaml")},
            lambda path: Merged.of(read_record_in_brief(snapshot, path)),
        )
        return {path: Merged(*fields) for path, fields in found.items()}

    @cached_property
    def merged_names(self) -> set[str]:
        return {record.name for record in self.merged.values()}

    @property
    def undoings(self) -> list[list[str]]:
        return [undoing for record in self.merged.values() for undoing in record.undoes]

    @cached_property
    def evidenced(self) -> dict[str, str]:
        """For each source that has evidence in the wiki, the blob that it was made from."""

        def header_blob(path: str) -> str:
            return (read_text(self._snapshot, path) or "").partition("\n")[0].strip()[-40:]

        files = self._snapshot.files(self._layout.evidence_folder)
        found = self._workspace.cache.facts("evidence", files, header_blob)
        return {self._layout.source_of(path): blob for path, blob in found.items()}

    def covered(self, path: str, blob: str) -> list[Span]:
        """What the base branch holds of this version. Evidence without any record counts whole."""
        if self.evidenced.get(path) != blob:
            return []
        return self._partly_covered.get((path, blob)) or [Span(path=path, blob=blob)]

    def is_ingested(self, path: str, blob: str) -> bool:
        parts = self._partly_covered.get((path, blob))
        return self.evidenced.get(path) == blob and (not parts or cover_all(parts))

    @cached_property
    def _partly_covered(self) -> dict[Version, list[Span]]:
        """For each source that came in parts, those merged since it last had another version."""
        records = self.merged.values()
        parted = {part["path"] for record in records for part in record.parts}
        spans, began = defaultdict(list), dict.fromkeys(parted, "")
        for record in (record for record in records if not parted.isdisjoint(record.paths)):
            ended = set(record.ends)
            for span in (span for span in record.spans if span.path in parted):
                if span.blob == self.evidenced.get(span.path):
                    spans[span.path, span.blob].append((record.created, span))
                else:
                    ended.add(span.path)
            began |= {path: max(began[path], record.created) for path in ended & parted}
        current = {
            version: [span for created, span in found if created >= began[version[0]]]
            for version, found in spans.items()
        }
        return {
            version: found
            for version, found in current.items()
            if not any(cover_all([span]) for span in found)
        }

    @cached_property
    def reverted(self) -> list[Merged]:
        """Records that left the base branch, each with the sources that stayed behind."""
        kind = f"reverted {self._layout} {Merged._fields}"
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
            # A file that was never a record may well have been deleted for that reason.
            with suppress(RefusedError):
                if path.endswith(".yaml") and not newer.exists(path):
                    record = Merged.of(read_record_in_brief(older, path))
                    yield record._replace(
                        whole=[pair for pair in record.whole if _holds(newer, *pair)],
                        parts=[p for p in record.parts if _holds(newer, p["path"], p["blob"])],
                    )


def _holds(snapshot: GitSnapshot, path: str, blob: str) -> bool:
    return (snapshot.version(path) or "") == blob
