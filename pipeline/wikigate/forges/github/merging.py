"""Merging a pull request by whichever method the repository allows."""

import re
from urllib.parse import quote

from wikigate.forges.github import pacing
from wikigate.forges.github.client import Client, Json
from wikigate.forges.github.models import MergeResult

# Best first: a merge commit keeps reviewers' commits, and a rebase takes no title.
_METHODS = {
    "merge": "allow_merge_commit",
    "squash": "allow_squash_merge",
    "rebase": "allow_rebase_merge",
}
_METHOD_REFUSED = re.compile(
    r"(merge commits|merges|merge method)\b.{0,40} not allowed|must not contain merge commits", re.I
)


def merge(client: Client, repository: Json, number: int, sha: str, title: str) -> MergeResult:
    result = MergeResult("blocked", reason="The repository allows no merge method.")
    # Some tokens cannot see these settings, and a branch rule can narrow them.
    for method in (name for name, setting in _METHODS.items() if repository.get(setting, True)):
        request = {
            "sha": sha,
            "merge_method": method,
            "commit_title": title,
            # Left empty, GitHub would fill it from the pull request's text.
            "commit_message": f"Pull request #{number} at {sha}.",
        }
        result = _merge_when_ready(client, number, request)
        if not _METHOD_REFUSED.search(result.reason):
            break
    return result


def _merge_when_ready(client: Client, number: int, request: Json) -> MergeResult:
    path = f"/pulls/{number}"
    for attempt in range(pacing.ATTEMPTS):
        pacing.back_off(attempt)
        # Safe to repeat: a pull request merges once.
        reply = client.write("PUT", f"{path}/merge", request, expect=(405, 409, 422))
        if reply.ok:
            return MergeResult("merged", commit=reply.data["sha"])
        pull = client.get(path).data
        if pull["head"]["sha"] != request["sha"] or reply.status == 409:
            if _is_tip(client, pull["head"]["ref"], request["sha"]):
                continue
            return MergeResult("head_moved", reason=reply.message)
        if pull["merged"]:
            return MergeResult("merged", commit=pull["merge_commit_sha"])
        # For a moment after a push or another merge, GitHub has not worked out the result.
        undecided = pull["mergeable"] is None or "Base branch was modified" in reply.message
        if pull["state"] != "open" or not undecided:
            break
    return MergeResult("blocked", reason=reply.message)


def _is_tip(client: Client, branch: str, sha: str) -> bool:
    """A pull request learns of a push some seconds after its branch does."""
    reply = client.get(f"/branches/{quote(branch, safe='')}", expect=(404,))
    return reply.ok and reply.data["commit"]["sha"] == sha
