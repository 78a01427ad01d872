"""What several commands share: finding files, and choosing between this clone and GitHub."""

import os
import shlex
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wikigate.workflows.github.session import Session
    from wikigate.workflows.standing.workspace import Workspace


def located(options: Namespace, path: Path) -> Path:
    """As in git, a relative path starts at `-C DIR`; if nothing is there, it starts here."""
    inside: Path = options.folder / path
    return path if os.path.lexists(path) and not os.path.lexists(inside) else inside


def connect(options: Namespace) -> tuple["Workspace", "Session | None"]:
    """GitHub takes part with `--pr`, or when a change is named by its pull request's number."""
    from wikigate.workflows.standing.workspace import Workspace

    wanted = getattr(options, "change", None) or ""
    is_number = wanted.isascii() and wanted.lstrip("#").isdecimal()
    if not (options.pr or is_number):
        return Workspace.open(options.folder), None

    from wikigate.workflows.github.session import Session

    session = Session(options.folder)
    if is_number:
        options.change = session.branch_of(int(wanted.lstrip("#")))
    return session.workspace, session


def next_command(options: Namespace, *words: str) -> str:
    """A command that the user can paste."""
    where = [] if options.folder == Path() else ["-C", str(options.folder)]
    return shlex.join(["wikigate", *where, *words])
