"""Reads the repository settings that decide whether wikigate can work unattended."""

from urllib.parse import quote

from wikigate.forges.github.client import Client, Json
from wikigate.forges.github.models import Settings

_HIDDEN = (403, 404)


def read_settings(client: Client, base: str, has_issues: bool) -> Settings:
    name = quote(base, safe="")
    actions = client.get("/actions/permissions/workflow", expect=_HIDDEN).data
    branch = client.get(f"/branches/{name}", expect=_HIDDEN).data
    # Plans and servers without rulesets refuse this list.
    rules = list(client.pages(f"/rules/branches/{name}", expect=_HIDDEN))
    return Settings(
        can_push=client.may_push(),
        actions_can_open_pulls=actions["can_approve_pull_request_reviews"] if actions else None,
        required_checks=_required_checks(branch, rules) if branch else None,
        dismisses_stale_approvals=_dismisses_stale(client, name, branch, rules),
        has_issues=has_issues,
    )


def _parameters(rules: list[Json], kind: str) -> list[Json]:
    return [rule["parameters"] for rule in rules if rule["type"] == kind and "parameters" in rule]


def _required_checks(branch: Json, rules: list[Json]) -> tuple[str, ...]:
    names = set(branch["protection"].get("required_status_checks", {}).get("contexts", ()))
    for rule in _parameters(rules, "required_status_checks"):
        names.update(check["context"] for check in rule["required_status_checks"])
    return tuple(sorted(names))


def _dismisses_stale(
    client: Client, name: str, branch: Json | None, rules: list[Json]
) -> bool | None:
    if any(rule["dismiss_stale_reviews_on_push"] for rule in _parameters(rules, "pull_request")):
        return True
    if branch is None:
        return None
    if not branch["protection"].get("enabled", branch["protected"]):
        return False
    # Only administrators see the review part of classic protection.
    protection = client.get(f"/branches/{name}/protection", expect=_HIDDEN).data
    if protection is None:
        return None
    return bool(protection.get("required_pull_request_reviews", {}).get("dismiss_stale_reviews"))
