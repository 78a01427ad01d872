"""Checks the set-up: the clone, the model, the token and the repository's settings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wikigate.errors import WikigateError
from wikigate.forges.github.address import find_address
from wikigate.forges.github.api import GitHub
from wikigate.forges.github.models import Settings
from wikigate.planning.choice import Models
from wikigate.planning.meter import Meter
from wikigate.planning.shapes import TEXT, object_of
from wikigate.settings import setting
from wikigate.wiki.snapshot import read_text
from wikigate.workflows.github.publishing import GATE_CONTEXT
from wikigate.workflows.github.scaffold import (
    ADD_OWNER,
    ADD_WORKFLOWS,
    CODEOWNERS_PLACES,
    WORKFLOWS,
    has_owner,
)
from wikigate.workflows.standing.workspace import Workspace


@dataclass(frozen=True)
class Diagnosis:
    """Unless all is well, `message` names the fix."""

    subject: str
    state: Literal["ok", "note", "problem"]
    message: str


def doctor(folder: Path, model: str | None) -> list[Diagnosis]:
    workspace = Workspace.open(folder)
    return [
        *_clone(workspace),
        *_guarded("model", lambda: _model(workspace, model)),
        *_guarded("token", lambda: _github(workspace)),
    ]


def _guarded(subject: str, examine: Callable[[], Iterator[Diagnosis]]) -> Iterator[Diagnosis]:
    try:
        yield from examine()
    except WikigateError as error:
        yield Diagnosis(subject, "problem", str(error))


def _clone(workspace: Workspace) -> Iterator[Diagnosis]:
    version = workspace.contract.version
    yield Diagnosis("contract", "ok", f"Version {version} on {workspace.base_name} is valid.")
    if workspace.repository.git.is_shallow:
        yield Diagnosis("clone", "problem", "It is shallow. Run `git fetch --unshallow`.")
    else:
        yield Diagnosis("clone", "ok", "It has the whole history.")


def _model(workspace: Workspace, name: str | None) -> Iterator[Diagnosis]:
    models = Models.chosen(name)
    schema = {"title": "greeting", **object_of(word=TEXT)}
    asked = 'Reply with JSON only, in this shape: {"word": "hello"}'
    for model in {model.name: model for model in (models.planner, models.judge) if model}.values():
        model.ask(asked, "Say hello.", schema, lambda reply: reply, Meter(workspace.contract))
        yield Diagnosis("model", "ok", f"{model.name} answers in JSON.")
    if models.planner is None:
        yield Diagnosis("model", "ok", "The offline planner needs no endpoint.")


def _github(workspace: Workspace) -> Iterator[Diagnosis]:
    origin = workspace.repository.origin_url
    if not origin and not setting("GITHUB_REPOSITORY"):
        fix = "There is no remote, so changes stay local. For GitHub, `git remote add origin URL`."
        yield Diagnosis("GitHub", "note", fix)
        return
    yield from _files(workspace)
    github = GitHub(find_address(origin))
    settings, web_url = github.settings(workspace.branch), github.address.web_url
    if settings.can_push is False:
        yield Diagnosis("token", "problem", "It cannot push. Give it `contents: write`.")
    else:
        yield Diagnosis("token", "ok", f"It is accepted for {web_url}.")
    yield from _settings(settings, workspace.branch, f"{web_url}/settings")


def _files(workspace: Workspace) -> Iterator[Diagnosis]:
    snapshot = workspace.snapshot
    if missing := [path for path in WORKFLOWS if not snapshot.exists(path)]:
        yield Diagnosis("workflows", "note", f"{missing[0]} is not committed. {ADD_WORKFLOWS}")
    else:
        yield Diagnosis("workflows", "ok", "All are committed.")
    owners = next(filter(None, (read_text(snapshot, path) for path in CODEOWNERS_PLACES)), "")
    if has_owner(owners):
        yield Diagnosis("owners", "ok", "CODEOWNERS covers the contract.")
    else:
        yield Diagnosis("owners", "note", ADD_OWNER)


def _settings(settings: Settings, branch: str, url: str) -> Iterator[Diagnosis]:
    switch = f'"Allow GitHub Actions to create and approve pull requests" at {url}/actions'
    yield {
        True: Diagnosis("pull requests", "ok", "GitHub Actions may open them."),
        False: Diagnosis("pull requests", "problem", f"Turn on {switch}."),
        None: Diagnosis(
            "pull requests", "note", f"Only an administrator can see {switch}. Turn it on."
        ),
    }[settings.actions_can_open_pulls]
    if GATE_CONTEXT in (settings.required_checks or ()):
        yield Diagnosis("protection", "ok", f"{branch} requires {GATE_CONTEXT}.")
    else:
        fix = f"Make {GATE_CONTEXT} a required check on {branch}, at {url}/rules."
        yield Diagnosis("protection", "note", fix)
    if settings.dismisses_stale_approvals:
        fix = (
            "Stale approvals are dismissed, so every merge undoes the approvals of the other "
            f"changes. Approve one at a time, or turn that off at {url}/rules."
        )
        yield Diagnosis("approvals", "note", fix)
    if not settings.has_issues:
        yield Diagnosis("issues", "note", f"They are off, so there is no status issue. See {url}.")
