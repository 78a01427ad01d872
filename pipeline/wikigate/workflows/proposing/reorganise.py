"""Proposes merging, splitting, renaming, retiring, tidying, linking or migrating pages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pygit2

from wikigate.changes.reorganising.migrating import renamed_types
from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.contract.model import CONTRACT_PATH, Contract
from wikigate.errors import RefusedError, UsageError
from wikigate.sources.secrets import redact
from wikigate.wiki.layout import name_key
from wikigate.wiki.markup import one_line
from wikigate.workflows.proposing.branching import new_record
from wikigate.workflows.proposing.naming import in_repository
from wikigate.workflows.proposing.result import Proposed, already_open, propose
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace, contract_in


def reorganise(
    workspace: Workspace, operation: Reorganisation, reason: str = "", dry_run: bool = False
) -> Proposed:
    ledger, stem = Ledger(workspace), operation.page.rpartition("/")[2] or "pages"
    name = ledger.changes.unused_name(f"{operation.action}-{stem}", operation.model_dump_json())
    if any(change.record.name == name for change in ledger.changes.open):
        return already_open(operation.page or "The migration", name)
    notes = (f"Reason: {redact(one_line(reason))}",) if reason.strip() else ()
    record = new_record(workspace, "page", name, operation=operation, notes=notes)
    return propose(workspace, record, dry_run)


def find_page(workspace: Workspace, name: str) -> str:
    """By its path from here, the root or the wiki's folder, or else by title or alias."""
    layout, draft = workspace.layout, workspace.draft()
    spelled = name.replace("\\", "/").removeprefix("./").removesuffix(".md") + ".md"
    for path in (spelled, layout.in_wiki(spelled), in_repository(workspace, Path(spelled))):
        if path and layout.is_page(path) and workspace.snapshot.read(path) is not None:
            return path
    pages = draft.catalog.named(name)
    pages = [page for page in pages if not draft.page(page.path).is_retired] or pages
    pages = [page for page in pages if name_key(page.title) == name_key(name)] or pages
    pages = list(filter(draft.is_subject, pages)) or pages
    if len(pages) > 1:
        choices = "".join(f"\n  {page.path}" for page in pages)
        raise RefusedError(f"More than one page goes by “{name}”. Name its path:{choices}")
    if not pages:
        raise RefusedError(
            f"{workspace.base_name} has no page “{name}”. `wikigate read` lists the pages."
        )
    return pages[0].path


def find_statements(workspace: Workspace, path: str, wanted: Sequence[str]) -> tuple[str, ...]:
    """Each is named by its id, or by words that only it has."""
    statements, ids = workspace.draft().page(path).statements, list[str]()
    for words in wanted:
        found = {s.id for s in statements if s.id == words} or {
            s.id for s in statements if one_line(words).casefold() in s.text.casefold()
        }
        if len(found) != 1:
            problem = "more than one claim" if found else "no claim"
            raise RefusedError(f"{path} has {problem} with “{words}”. Quote one claim exactly.")
        ids += found
    return tuple(ids)


def migration(workspace: Workspace, given: Mapping[str, str]) -> Reorganisation:
    """What the contract's earlier versions called its types and folders, with `given` renames."""
    contract, folders = workspace.contract, set()
    for old, new in given.items():
        if contract.type_named(old) or not contract.type_named(new):
            raise UsageError(
                f"--type {old}={new}: OLD must have left the contract, and NEW must be one of "
                f"{', '.join(contract.page_types)}. Change the contract first."
            )
    types, later = dict(given), contract
    for earlier in _earlier_contracts(workspace):
        for old, new in renamed_types(earlier, later).items():
            if not contract.type_named(old):
                types.setdefault(old, types.get(new, new))
        for name, kind in earlier.page_types.items():
            now = contract.type_named(types.get(name, name))
            if now and contract.page_types[now].folder != kind.folder:
                folders.add(kind.folder)
        later = earlier
    return Reorganisation(action="migrate", types=types, folders=tuple(sorted(folders)))


def _earlier_contracts(workspace: Workspace) -> Iterator[Contract]:
    """Newest first, as far back as this clone goes."""
    repository, known = workspace.repository, workspace.snapshot.version(CONTRACT_PATH)
    commit = repository.git[workspace.base].peel(pygit2.Commit)
    while known and commit.parent_ids and commit.parent_ids[0] in repository.git:
        commit = commit.parents[0]
        snapshot = repository.snapshot(commit.id)
        if (version := snapshot.version(CONTRACT_PATH)) and version != known:
            # A version that was never valid never shaped a page.
            with suppress(UsageError):
                yield contract_in(snapshot)
        known = version
