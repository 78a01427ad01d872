"""The Python API."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikigate.errors import RefusedError, UsageError
from wikigate.reading.reader import Reader

if TYPE_CHECKING:
    from wikigate.changes.plan import Plan
    from wikigate.changes.report import Report


class Wiki(Reader):
    """Reads one wiki or several, and proposes changes for people to review.

    >>> wiki = Wiki.open("path/to/repository")
    >>> wiki.search("notice period")[0].path
    """

    def propose(self, plan: "Plan | Mapping[str, Any]", *, dry_run: bool = False) -> "Report":
        """Checks a plan against its source and opens a branch. The wiki itself is not changed.

        Raises RefusedError if the gate refuses it, or if the same plan is open or merged,
        and UsageError for a URL, a ref or more than one wiki.
        """
        import json

        from wikigate.changes.plan import Plan
        from wikigate.contract.forms import read_form
        from wikigate.workflows.proposing.apply_plan import apply_plan
        from wikigate.workflows.standing.workspace import Workspace

        folder = self._repository_folder()
        if not isinstance(plan, Plan):
            plan = read_form(Plan, json.dumps(dict(plan), ensure_ascii=False, default=str), "plan")
        result = apply_plan(Workspace.open(folder), plan, dry_run)
        for skipped in result.skipped:
            where = f"open, as {skipped.detail}" if skipped.state == "open" else "in the wiki"
            raise RefusedError(f"This plan is already {where}.")
        return result.changes[0]

    def _repository_folder(self) -> Path:
        address, *others = self.addresses
        if others or address.ref is not None:
            raise UsageError("To propose a change, name one wiki, opened by its folder.")
        return Path(address.location)
