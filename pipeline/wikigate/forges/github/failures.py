"""Turns a refusal from the REST API into an error that names the fix."""

from wikigate.errors import RefusedError, UsageError, WikigateError

# The first fragment found in a path gives the workflow permission that it needs.
_SCOPES = (
    ("/dispatches", "actions"),
    ("/check-runs", "checks"),
    ("/status", "statuses"),
    ("/merge", "contents"),
    ("/pulls", "pull-requests"),
    ("/comments", "pull-requests"),
    ("/labels", "pull-requests"),
    ("/issues", "issues"),
)


def explain(method: str, path: str, status: int, message: str, web_url: str) -> WikigateError:
    problem = f"GitHub refused {method} {web_url}{path} ({status}): {message.rstrip('.')}."
    if status == 401:
        return UsageError(f"{problem} Set GITHUB_TOKEN to a token that has not expired.")
    if "not permitted to create" in message:
        return UsageError(
            f'{problem} Turn on "Allow GitHub Actions to create and approve pull requests" at '
            f"{web_url}/settings/actions (for an organization, in its settings first), "
            "then run this again."
        )
    if status == 403 and "not accessible" in message:
        scope = next((name for fragment, name in _SCOPES if fragment in path), "contents")
        level = "read" if method == "GET" else "write"
        return UsageError(
            f"{problem} Add `{scope}: {level}` to the workflow's `permissions:`, "
            "or give that permission to the token in GITHUB_TOKEN."
        )
    if status == 403:
        return UsageError(f"{problem} Check what GITHUB_TOKEN may do in this repository.")
    if status == 404:
        kind = UsageError if path in ("", "/pulls", "/issues") else RefusedError
        return kind(
            f"{problem} Check that it exists, that GITHUB_REPOSITORY and GITHUB_API_URL are right, "
            "and that GITHUB_TOKEN can see the repository."
        )
    return RefusedError(problem)
