"""The files that `init` writes for GitHub: three workflows, and an owner for the contract."""

import json
import os
import re
from collections.abc import Sequence
from importlib import metadata
from urllib.parse import urlsplit

from wikigate.errors import UsageError
from wikigate.forges.git import LOCAL, REMOTE, Repository
from wikigate.forges.github.address import host_of
from wikigate.settings import setting
from wikigate.settings.github import PUBLIC_SERVER
from wikigate.templating import templates
from wikigate.wiki.snapshot import FolderSnapshot, read_text, to_bytes
from wikigate.workflows.standing.workspace import base_branch_candidates

WORKFLOWS = tuple(f".github/workflows/wikigate{job}.yml" for job in ("", "-gate", "-audit"))
# GitHub reads only the first of these that exists.
CODEOWNERS_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
ADD_WORKFLOWS = (
    "To run on GitHub, add the workflows with `wikigate init --action OWNER/REPO@REF`, "
    "naming the repository that wikigate came from."
)
ADD_OWNER = "The contract has no owner. Give it one with `wikigate init --owner @NAME`."

_PUBLIC_HOST = urlsplit(PUBLIC_SERVER).hostname
_ACTION = re.compile(r"\w[\w.-]*/[\w.-]+(/[\w.-]+)*@\w[\w./-]*", re.ASCII)
_INSTALLED_FROM = re.compile(
    r"/(?P<name>[^/]+/[^/]+?)(?:\.git|/archive/(?:refs/\w+/)?(?P<ref>.+)\.(?:zip|tar\.gz))?/?"
)
_COVERS_CONTRACT = re.compile(r"^/?(\*|schema(/\S*)?)[ \t]+\S*@", re.MULTILINE)
_CODEOWNERS_HEADING = "# The contract and the workflows decide what wikigate may do.\n"


def installed_action(wiki_host: str | None) -> str | None:
    """Where pip says that this copy came from, if the wiki's GitHub knows it by that name."""
    try:
        origin = json.loads(metadata.distribution("wikigate").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    url = urlsplit(origin.get("url", ""))
    found = _INSTALLED_FROM.fullmatch(url.path)
    if not found or not url.hostname or url.hostname != (wiki_host or _PUBLIC_HOST):
        return None
    action = f"{found['name']}@{origin.get('vcs_info', {}).get('commit_id') or found['ref'] or ''}"
    return action if _ACTION.fullmatch(action) else None


def _enterprise_host(repository: Repository) -> str | None:
    """An SSH alias, such as `work` or `github.com-work`, is taken to stand for github.com."""
    host = host_of(repository.origin_url) or ""
    is_alias = "." not in host or host.startswith(f"{_PUBLIC_HOST}-")
    return None if is_alias or host.removeprefix("www.") == _PUBLIC_HOST else host


def likely_base(repository: Repository) -> str:
    names = base_branch_candidates(repository)
    known = (n for n in names if repository.tip(LOCAL + n) or repository.tip(REMOTE + n))
    return next(known, names[-1])


def has_owner(codeowners: str) -> bool:
    return bool(_COVERS_CONTRACT.search(codeowners))


def github_files(
    repository: Repository, action: str | None, owners: Sequence[str]
) -> tuple[dict[str, bytes], list[str]]:
    """The files to write, and notes for the user."""
    if action and not _ACTION.fullmatch(action):
        raise UsageError("--action must look like OWNER/REPO@REF, such as acme/wikigate@v1.")
    files, host = FolderSnapshot(repository.root), _enterprise_host(repository)
    action = action or installed_action(host)
    missing = [path for path in WORKFLOWS if not os.path.lexists(repository.root / path)]
    wanted = {path: _workflow(path, repository, action, host) for path in missing if action}
    has_workflows = bool(action) or missing != list(WORKFLOWS)
    notes = [] if has_workflows else [ADD_WORKFLOWS]
    if wanted:
        notes.append(
            "On GitHub, set the variable WIKIGATE_MODEL and the secret OPENAI_API_KEY. "
            "`wikigate doctor` checks the rest."
        )
    place = next(filter(files.exists, CODEOWNERS_PLACES), CODEOWNERS_PLACES[0])
    old = read_text(files, place) or ""
    if owners and not has_owner(old):
        patterns = ["/schema/", "/.github/workflows/wikigate*.yml"]
        patterns += [] if "@" in old else [f"/{place}"]
        heading = "" if _CODEOWNERS_HEADING in old else "\n" * bool(old) + _CODEOWNERS_HEADING
        rules = "".join(f"{pattern} {' '.join(owners)}\n" for pattern in patterns)
        wanted[place] = to_bytes(old + heading + rules)
    elif has_workflows and not has_owner(old):
        notes.append(ADD_OWNER)
        wanted |= {} if files.exists(place) else {place: _CODEOWNERS_HEADING.encode()}
    return wanted, notes


def _workflow(path: str, repository: Repository, action: str, host: str | None) -> bytes:
    environment = templates(
        "wikigate.workflows.github",
        # Workflows use double braces themselves.
        variable_start_string="<<",
        variable_end_string=">>",
        keep_trailing_newline=True,
    )
    attributes = read_text(FolderSnapshot(repository.root), ".gitattributes") or ""
    return (
        environment.get_template(f"{path.rpartition('/')[2]}.j2")
        .render(
            action=action,
            branch=likely_base(repository),
            has_lfs="filter=lfs" in attributes,
            is_base_chosen=bool(setting("WIKIGATE_BASE")),
            is_enterprise_server=bool(host and not host.endswith(".ghe.com")),
        )
        .encode()
    )
