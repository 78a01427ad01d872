"""Starts a wiki, or takes on an existing one. It overwrites nothing."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pygit2
import yaml

from wikigate.checks.lint.rules import RULES
from wikigate.contract.agents import AGENTS_PATH, with_agents_section
from wikigate.contract.forms import read_form
from wikigate.contract.load import SCHEMA_FOLDER, parse_contract
from wikigate.contract.model import CHANGELOG_PATH, CONTRACT_PATH, Contract, Review
from wikigate.errors import UsageError
from wikigate.forges.git import Repository
from wikigate.forges.worktree import commit_files
from wikigate.phrases import counted, listed
from wikigate.sources.evidence import blob_id
from wikigate.sources.files import is_litter
from wikigate.wiki.layout import Layout
from wikigate.wiki.listings.indexes import ROOT_INDEX
from wikigate.wiki.listings.log import EMPTY_LOG
from wikigate.wiki.snapshot import FolderSnapshot, read_text, to_bytes
from wikigate.workflows.github.scaffold import github_files
from wikigate.workflows.standing.ledger import BASELINE_PATH
from wikigate.workflows.starting.adoption.fitting import Fitted, fitted_contract

_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".canvas")
_CHANGELOG = """\
# Contract changes

Each version of contract.yaml has a note here on what existing pages need, if anything.

## Version {version}

The first contract.
"""


@dataclass(frozen=True)
class InitResult:
    root: str
    written: list[str]
    committed: bool
    notes: list[str]


def init(folder: Path, action: str | None = None, owners: Sequence[str] = ()) -> InitResult:
    """`action` is the GitHub Action that the workflows use."""
    owners = read_form(Review, json.dumps({"owners": owners}), "--owner").owners
    repository = _repository_at(folder)
    files = FolderSnapshot(repository.root)
    written = files.read(CONTRACT_PATH)
    fitted = fitted_contract(repository.root) if written is None else Fitted(written, [])
    contract = parse_contract(fitted.contract, RULES)
    wanted = _missing_files(files, contract, fitted.contract) | _extended_files(files, contract)
    if owners and CONTRACT_PATH in wanted:
        named = f"owners: {json.dumps(owners)}".encode()
        wanted[CONTRACT_PATH] = wanted[CONTRACT_PATH].replace(b"owners: []", named)
    for_github, notes = github_files(repository, action, owners or contract.review.owners)
    wanted |= for_github
    for path, data in wanted.items():
        file = repository.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    head = (
        None if repository.git.head_is_unborn else repository.snapshot(repository.resolve("HEAD"))
    )
    if head and head.exists(CONTRACT_PATH):
        # From here on, changes to the set-up are the team's to review.
        notes += ["Review and commit these files."] if wanted else []
        return InitResult(str(repository.root), sorted(wanted), False, notes)
    layout = Layout.of(contract)
    # An existing wiki comes with its sources, or its citations would seem to have lost them.
    folders = [
        layout.wiki,
        *([layout.sources] if any(map(layout.is_page, files.files(layout.wiki))) else []),
    ]
    found = [
        path
        for path in (path for folder in folders for path in files.files(folder))
        if path not in wanted and not (head and head.exists(path)) and not is_litter(path)
        # At the top of a repository, the wiki's folder holds everything else too.
        if layout.wiki or _is_of_the_wiki(path, layout)
        if layout.is_evidence(path)
        or layout.is_record(path)
        or not repository.git.path_is_ignored(path)
    ]
    commit_files(repository, sorted({*wanted, CONTRACT_PATH, *found}), "Start the wiki")
    if found:
        homes = {layout.sources if layout.is_source(path) else layout.wiki for path in found}
        places = listed([folder or "this folder" for folder in folders if folder in homes])
        notes.append(f"Also committed {counted(len(found), 'file')} already in {places}.")
    notes += fitted.notes
    if BASELINE_PATH in wanted:
        notes.append("The sources already here are not queued. Name one to ingest it.")
    return InitResult(str(repository.root), sorted(wanted), True, notes)


def _is_of_the_wiki(path: str, layout: Layout) -> bool:
    is_attachment = path.lower().endswith(_ATTACHMENTS) and "/." not in f"/{path}"
    return is_attachment or layout.is_in_wiki(path) or layout.is_source(path)


def _repository_at(folder: Path) -> Repository:
    """A folder inside another repository gets one of its own, unless it is part of a wiki's."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder.")
    is_in_wiki = any(
        (above / CONTRACT_PATH).is_file() and (above / ".git").exists()
        for above in folder.resolve().parents
    )
    if not (folder / ".git").exists() and not (is_in_wiki and any(folder.glob("*"))):
        pygit2.init_repository(str(folder), initial_head="main")
    return Repository(folder)


def _missing_files(files: FolderSnapshot, contract: Contract, text: bytes) -> dict[str, bytes]:
    layout = Layout.of(contract)
    wanted = {
        CONTRACT_PATH: text,
        "schema/contract.schema.json": (SCHEMA_FOLDER / "contract.schema.json").read_bytes(),
        CHANGELOG_PATH: _CHANGELOG.format(version=contract.version).encode(),
        layout.in_wiki("index.md"): ROOT_INDEX.encode(),
        layout.log: EMPTY_LOG.encode(),
    }
    sources = [path for path in files.files(layout.sources) if not is_litter(path)]
    if not sources:
        wanted[f"{layout.sources}/.gitkeep"] = b""
    is_adopted = not files.exists(CONTRACT_PATH) and any(
        map(layout.is_page, files.files(layout.wiki))
    )
    if is_adopted and sources:
        blobs = {path: blob_id(files.read(path) or b"") for path in sorted(sources)}
        heading = "# Here before wikigate, so ingested only when named or changed.\n"
        wanted[BASELINE_PATH] = (heading + yaml.safe_dump(blobs, allow_unicode=True)).encode()
    return {path: data for path, data in wanted.items() if not os.path.lexists(files.root / path)}


def _extended_files(files: FolderSnapshot, contract: Contract) -> dict[str, bytes]:
    """Files that a team may have already, and that only gain lines."""
    layout = Layout.of(contract)
    attributes = read_text(files, ".gitattributes") or ""
    for folder in (layout.evidence_folder, layout.records_folder):
        line = f"{folder.replace(' ', '[[:space:]]')}/** linguist-generated"
        if line not in attributes:
            attributes += "\n" * (attributes[-1:] not in ("", "\n")) + line + "\n"
    agents = with_agents_section(read_text(files, AGENTS_PATH) or "", contract)
    wanted = {".gitattributes": to_bytes(attributes), AGENTS_PATH: to_bytes(agents)}
    return {path: data for path, data in wanted.items() if data != files.read(path)}
