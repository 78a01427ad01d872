"""Starts a wiki, or takes on an existing one. It overwrites nothing."""

import os
from dataclasses import dataclass
from pathlib import Path

import pygit2
import yaml

from wikigate.contract.agents import AGENTS_PATH, with_agents_section
from wikigate.contract.load import SCHEMA_FOLDER
from wikigate.contract.model import CHANGELOG_PATH, CONTRACT_PATH, Contract
from wikigate.errors import UsageError
from wikigate.forges.git import Repository
from wikigate.forges.worktree import commit_files
from wikigate.sources.evidence import blob_id
from wikigate.sources.files import is_litter
from wikigate.wiki.layout import Layout
from wikigate.wiki.listings import EMPTY_LOG, ROOT_INDEX
from wikigate.wiki.snapshot import FolderSnapshot, read_text, to_bytes
from wikigate.workflows.ledger import BASELINE_PATH
from wikigate.workflows.workspace import contract_in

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


def init(folder: Path) -> InitResult:
    repository = _repository_at(folder)
    files = FolderSnapshot(repository.root)
    contract = contract_in(files)
    wanted = _missing_files(files, contract) | _extended_files(files, contract)
    for path, data in wanted.items():
        file = repository.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    head = (
        None if repository.git.head_is_unborn else repository.snapshot(repository.resolve("HEAD"))
    )
    notes = []
    if head and head.exists(CONTRACT_PATH):
        # From here on, changes to the set-up are the team's to review.
        notes += ["Review and commit these files."] if wanted else []
        return InitResult(str(repository.root), sorted(wanted), False, notes)
    layout = Layout.of(contract)
    own = [
        *wanted,
        CONTRACT_PATH,
        *(path for path in files.files(layout.wiki) if not head or not head.exists(path)),
    ]
    commit_files(repository, sorted(set(own)), "Start the wiki")
    if BASELINE_PATH in wanted:
        notes.append("The sources already here are not queued. Name one to ingest it.")
    return InitResult(str(repository.root), sorted(wanted), True, notes)


def _repository_at(folder: Path) -> Repository:
    """A folder inside another repository gets one of its own."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder.")
    if not (folder / ".git").exists():
        pygit2.init_repository(str(folder), initial_head="main")
    return Repository(folder)


def _missing_files(files: FolderSnapshot, contract: Contract) -> dict[str, bytes]:
    layout = Layout.of(contract)
    wanted = {
        CONTRACT_PATH: (SCHEMA_FOLDER / "contract.yaml").read_bytes(),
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
