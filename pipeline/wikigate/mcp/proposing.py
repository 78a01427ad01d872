"""The one tool that writes, which can only open a change for people to review."""

from dataclasses import dataclass
from threading import Lock

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from wikigate.api import Wiki
from wikigate.changes.plan import Plan
from wikigate.changes.review import for_terminal
from wikigate.mcp.server import WikiName, add_tool

_OPENS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)


@dataclass(frozen=True)
class Proposed:
    branch: str
    verdict: str
    claims: int
    left_out: int
    review: str


def add_propose(server: MCPServer, wikis: Wiki) -> None:
    one_at_a_time = Lock()

    def propose(plan: Plan, dry_run: bool = False, wiki: WikiName = "") -> Proposed:
        """Open a change from a plan: sentences that cite numbered lines of one source.

        Each is checked against its lines, and left out if they do not support it. The wiki does
        not change until a person merges the branch. `wikigate extract --numbers FILE` prints a
        source's numbered lines, as `read` does for a source that the wiki has taken in.
        """
        with one_at_a_time:
            report = wikis.only(wiki).propose(plan, dry_run=dry_run)
        review = for_terminal(report, None, False)
        left_out = len(report.left_out)
        return Proposed(report.branch, report.verdict, report.claim_count, left_out, review)

    add_tool(server, propose, _OPENS)
