"""Makes an open change again on the current base, keeping whatever reviewers did to it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from wikigate.changes.apply import Outcome, apply
from wikigate.changes.plan import Note
from wikigate.changes.record import Record
from wikigate.changes.report import Report, build_report
from wikigate.errors import RefusedError
from wikigate.finding import Finding
from wikigate.forges.git import WORKER, Commit
from wikigate.planning.choice import Models
from wikigate.sources.evidence import Evidence
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import GitSnapshot, read_text, to_bytes
from wikigate.workflows.proposing.branching import Proposal, require_passed
from wikigate.workflows.proposing.undoings import undoings_of
from wikigate.workflows.reviewing.comparing import compared_again
from wikigate.workflows.reviewing.readback import EditedPage, read_back
from wikigate.workflows.reviewing.rereading import reread
from wikigate.workflows.reviewing.textmerge import merge_lines, merge_words
from wikigate.workflows.standing.branches import Change
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace, contract_in


class CollisionError(RefusedError):
    """A reviewer's edit and the base branch changed the same line."""


@dataclass(frozen=True)
class _Applied:
    outcome: Outcome
    tree: GitSnapshot


class Rebuild:
    """`record` is the change's own, with the reviewers' edits to its claims read back in."""

    def __init__(self, workspace: Workspace, change: Change) -> None:
        self._workspace, self._change = workspace, change
        self._repository, self._layout = workspace.repository, workspace.layout
        self._fork, self._head = map(self._repository.snapshot, (change.fork, change.tip))
        self.evidence = change.evidence(workspace)
        self._written = self._apply(change.record, self._fork)
        self._edited = [
            path
            for path in self._head.changed_since(self._written.tree)
            if path != change.record.path(self._layout)
        ]
        self._pages = {
            path: EditedPage(self._page(self._written.tree, path), self._page(self._head, path))
            for path in filter(self._layout.is_page, self._edited)
        }
        person = self._repository.last_person(change.tip, change.fork) or "a reviewer"
        pages = list(self._pages.values())
        self.record = read_back(self._written.outcome, pages, self.evidence, person)
        self._understood = self._apply(self.record, self._fork) if pages else self._written

    def report(self) -> Report:
        """Of the branch as it stands."""
        findings = self._workspace.gate(self._fork, self._head)
        outcome, contract = self._understood.outcome, self._workspace.contract
        return self._with_other_claims(
            build_report(outcome, self.evidence, self._head, contract, findings)
        )

    def preview(self) -> Report:
        """Of the change as it would land now, as far as the rules can tell without a model."""
        report = self.report() if self._change.fork == self._workspace.base else None
        if report is None or self._misread(report.findings):
            with suppress(RefusedError):
                landed = self.on_base(self.record, lambda: Models(None, None), "Preview", WORKER)
                return landed.report
        return report or self.report()

    def _with_other_claims(self, report: Report) -> Report:
        """A reviewer may add claims from earlier sources, which are no part of this plan."""
        own = set(map(self._layout.evidence_of, self.evidence))
        notes = [
            Note(what=f"“{claim.text}” on {path}", reason="added by hand, from an earlier source")
            for path, page in self._pages.items()
            for claim in page.claims_citing_others(own)
        ]
        verdict = "attention" if notes and report.verdict == "ready" else report.verdict
        return replace(report, doubts=[*report.doubts, *notes], verdict=verdict)

    def compared(self, record: Record, models: Callable[[], Models]) -> Record:
        """Claims that have landed on the same pages may repeat or contradict this change's own."""
        unwritten = {claim.id for *_, claim in self.record.claims() if not claim.is_written}
        restored = {claim.id for *_, claim in record.claims() if claim.is_written} & unwritten
        if self._change.fork == self._workspace.base and not restored:
            return record
        if record.undoes:
            return self._undone_afresh(record)
        return compared_again(self._workspace, self._fork, record, self.evidence, models, restored)

    def parties(self, record: Record, claim_id: str) -> set[str]:
        """The ids on every side of the record's contradictions that this claim is part of."""
        placements = self._apply(record, self._workspace.snapshot).outcome.placements
        sides = [
            {p.claim.id, p.other.id, *(party.statement.id for party in p.parties)}
            for p in placements
            if p.other and p.effect == "disputes"
        ]
        own = {one for ids in sides if claim_id in ids for one in ids}
        return own.union(*(ids for ids in sides if ids & own))

    def _undone_afresh(self, record: Record) -> Record:
        """What has been filed from the same source meanwhile is spared."""
        ledger = Ledger(self._workspace)
        path = f"{self._layout.records_folder}/{record.undoes[0].record}.yaml"
        undoes = undoings_of(ledger, path) if path in ledger.history.merged else ()
        if not undoes:
            raise RefusedError(f"{record.branch} has nothing left to undo. Reject it.")
        return record.model_copy(update={"undoes": undoes})

    def on_base(
        self, record: Record, models: Callable[[], Models] | None, message: str, author: str
    ) -> Proposal:
        """A commit that follows both the branch and the base. No ref moves.

        `models` is None for a record that has been compared with this base already.
        """
        workspace, change = self._workspace, self._change
        if not self._repository.contains(workspace.base, change.fork):
            raise RefusedError(
                f"{workspace.branch} is behind {change.branch}. Run `git pull` first."
            )
        if change.pushed and self._repository.last_person(
            change.pushed, change.tip, workspace.base
        ):
            raise RefusedError(
                f"Someone has pushed to {change.branch}, and you have commits of your own on it. "
                "Switch to it and run `git pull` first."
            )
        record = self.compared(record, models) if models else record
        applied, findings = self._gated(record)
        if misread := self._misread(findings):
            applied, findings = self._gated(reread(record, self.evidence, misread))
        tree, evidence = applied.tree, self._evidence_for(applied.outcome.record)
        require_passed(findings, change.branch)
        parents = [change.tip] if change.fork == workspace.base else [change.tip, workspace.base]
        commit: Commit = self._repository.commit(tree, parents, f"{message} {record.name}", author)
        report = build_report(applied.outcome, evidence, tree, workspace.contract, findings)
        return Proposal(self._with_other_claims(report), commit)

    def _gated(self, record: Record) -> tuple[_Applied, list[Finding]]:
        """On the base, with the reviewers' other edits."""
        base = self._workspace.snapshot
        applied = self._apply(record, base)
        tree = self._repository.edited(applied.tree, self._other_edits(applied))
        return replace(applied, tree=tree), self._workspace.gate(base, tree)

    def _misread(self, findings: list[Finding]) -> dict[str, Evidence]:
        """Fresh evidence for each source that an older reader read differently."""
        paths = (self._layout.source_of(f.path) for f in findings if f.rule == "evidence-reader")
        return {path: self._workspace.reader.from_tree(self._head, path) for path in paths}

    def _evidence_for(self, record: Record) -> dict[str, Evidence]:
        """The branch's own, unless the record has been carried over to a newer reader."""
        readers = {(entry.path, entry.reader) for entry in self._change.record.sources}
        newer = (e.path for e in record.sources if (e.path, e.reader) not in readers)
        return self.evidence | {p: self._workspace.reader.from_tree(self._head, p) for p in newer}

    def _page(self, snapshot: GitSnapshot, path: str) -> Page:
        return Page(path, read_text(snapshot, path) or "", self._layout)

    def _apply(self, record: Record, base: GitSnapshot) -> _Applied:
        workspace = self._workspace
        contract = workspace.contract if base is workspace.snapshot else contract_in(base)
        outcome = apply(workspace.catalog(base), contract, record, self._evidence_for(record))
        travelling = {
            path: self._head.read(path) for path in self.evidence if not base.exists(path)
        }
        return _Applied(outcome, self._repository.edited(base, {**travelling, **outcome.edits}))

    def _other_edits(self, applied: _Applied) -> dict[str, bytes | None]:
        """What reviewers changed besides claims, merged as text."""
        evidence_paths = set(map(self._layout.evidence_of, self.evidence))
        ancestor, edits = self._understood, {}
        new_paths = {
            (p.source, p.page.title, p.page.type): p.path for p in applied.outcome.placements
        }
        moved = {
            placement.path: new_paths.get(
                (placement.source, placement.page.title, placement.page.type)
            )
            for placement in ancestor.outcome.placements
        }
        for path in self._edited:
            page = self._pages.get(path)
            is_husk = page and not ancestor.tree.exists(path) and not page.edited.statements
            if page and (is_husk or not page.has_other_edits(evidence_paths)):
                continue
            target = moved.get(path) or path
            versions = ancestor.tree.read(path), applied.tree.read(target), self._head.read(path)
            if path == self._layout.log:
                versions = self._with_entry_reworded(applied, *(text or b"" for text in versions))
            edits[target] = self._merged(target, *versions)
        return edits

    def _with_entry_reworded(
        self, applied: _Applied, ancestor: bytes, ours: bytes, theirs: bytes
    ) -> tuple[bytes, bytes, bytes]:
        """The log entry follows the base, as when "Created" becomes "Updated", and the reviewer."""
        was, now = (to_bytes(one.outcome.log_entry) for one in (self._understood, applied))
        known = set(ancestor.splitlines())
        added = [line[2:] for line in theirs.splitlines() if line not in known]
        if len(added) == 1 and was not in theirs and (entry := merge_words(was, now, added[0])):
            return ancestor, ours.replace(now, entry, 1), theirs.replace(added[0], was, 1)
        return ancestor, ours, theirs

    def _merged(
        self, path: str, ancestor: bytes | None, ours: bytes | None, theirs: bytes | None
    ) -> bytes | None:
        if theirs in (ancestor, ours):
            return ours
        if ours == ancestor or (theirs is None and self._change.fork == self._workspace.base):
            return theirs
        merged = ancestor and ours and theirs and merge_lines(ancestor, ours, theirs)
        if not merged:
            raise CollisionError(
                f"A reviewer's edit to {path} on {self._change.branch} collides with what is now "
                f"on {self._workspace.branch}, so the branch was left alone. Undo that edit, or "
                f"merge {self._workspace.branch} into the branch by hand."
            )
        return merged
