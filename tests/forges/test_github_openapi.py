"""Holds the stand-in's replies and the adapter's requests to GitHub's own API description."""

import json
import os
import re
from pathlib import Path

import pytest
from jsonschema import Draft4Validator

from tests.support.forge import FakeGitHub, skip_waiting
from tests.support.forge.routes import ROUTES
from wikigate.forges.github.api import GitHub


def allow_null(node: dict) -> dict:
    """Turn OpenAPI 3.0's `nullable` into JSON Schema."""
    return {"anyOf": [{"type": "null"}, node]} if node.get("nullable") is True else node


@pytest.fixture(scope="module")
def description():
    path = os.environ.get("WIKIGATE_GITHUB_OPENAPI")
    if not path:
        pytest.skip("Set WIKIGATE_GITHUB_OPENAPI to api.github.com.json of npm's @octokit/openapi")
    return json.loads(Path(path).read_bytes(), object_hook=allow_null)


@pytest.fixture(scope="module")
def played():
    with skip_waiting(), FakeGitHub() as fake:
        github = GitHub(fake.address)
        for branch in ("main", "a", "b", "c"):
            fake.commit(branch, {branch: "text"})
        play_pull_requests(fake, github)
        issue = github.create_issue("Status", "Body", "wiki: new")
        github.update_issue(issue.number, "Body", "closed")
        github.find_issue("wiki: new")
        github.may_write("reviewer")
        github.threads([1, 2, 3], "wiki: new")
        fake.commit("main", {".github/workflows/wiki.yml": ""})
        github.dispatch("wiki.yml", "main")
        fake.token_is_admin = True
        for ruleset in (False, True):
            fake.protect("main", ["gate"], 1, True, ruleset)
            github.settings("main")
        fake.has_issues = False
        github.create_issue("Status", "Body", "status")
    return fake


def play_pull_requests(fake, github):
    pull = github.open_pull("a", "main", "Title", "Body")
    github.open_pull("a", "main", "Title", "Body")
    github.update_pull(1, "Title", "Body")
    github.set_labels(pull, ["wiki: old"], "wiki:")
    github.set_labels(github.pull(1), ["wiki: new"], "wiki:")
    fake.teams = {"editors"}
    github.request_reviewers(1, ["@reviewer", "@acme/editors"])
    github.comment(1, "Hello")
    fake.comment(1, "Hello")
    github.head_before("a", github.comments(1)[0].created_at)
    fake.approve(1)
    github.reviews(1)
    fake.protect("main", ["gate"])
    github.merge_pull(1, pull.head, "Blocked")
    github.merge_pull(1, fake.git.tip("b"), "Moved")
    github.set_status(pull.head, "success", "Fine", "gate")
    fake.add_check_run(pull.head, "done", "success")
    fake.add_check_run(pull.head, "running", None)
    github.failing_checks(pull.head)
    github.merge_pull(1, pull.head, "Merged")
    github.pull(1)
    github.close_pull(fake.open_pull("b").number)
    fake.open_pull("c", by="stranger", fork=True)
    github.open_pulls()
    list(github.closed_pulls())


def resolve(description, node):
    if "$ref" not in node:
        return node
    _, section, kind, name = node["$ref"].split("/")
    return description[section][kind][name]


def schema_of(description, message):
    return resolve(description, message)["content"]["application/json"]["schema"]


def problems(description, schema, value):
    validator = Draft4Validator({"allOf": [schema], "components": description["components"]})
    return [f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(value)]


def operation_for(description, route):
    method, path = route.split()
    return description["paths"]["/repos/{owner}/{repo}" + path.rstrip("/")][method.lower()]


@pytest.mark.parametrize("route", ROUTES)
def test_replies_match(description, played, route):
    documented = operation_for(description, route)["responses"]
    responses = [call.response for call in played.calls(route)]
    assert any(r.status == 204 or (r.status < 300 and r.body) for r in responses)
    for response in (response for response in responses if response.body != b""):
        schema = schema_of(description, documented[str(response.status)])
        assert problems(description, schema, response.body) == []


@pytest.mark.parametrize("route", ROUTES)
def test_requests_match(description, played, route):
    operation = operation_for(description, route)
    parameters = [resolve(description, parameter) for parameter in operation["parameters"]]
    query = {p["name"]: p["schema"] for p in parameters if p["in"] == "query"}
    assert played.calls(route)
    for call in played.calls(route):
        for name, text in call.query.items():
            assert problems(description, query[name], int(text) if text.isdigit() else text) == []
        if call.json is not None:
            schema = schema_of(description, operation["requestBody"])
            assert problems(description, schema, call.json) == []
            # The description tolerates unknown keys, which would hide a misspelt one.
            assert all(f'"{key}": {{' in json.dumps(schema) for key in call.json)


def test_a_wrong_reply_would_be_noticed(description, played):
    schema = schema_of(description, operation_for(description, "POST /pulls")["responses"]["201"])
    reply = played.calls("POST /pulls")[0].response.body
    assert len(problems(description, schema, reply | {"head": {}, "title": None})) == 6


def test_every_url_points_at_the_stand_in(played):
    replies = [call.response.body or None for call in played.requests if call.route in ROUTES]
    assert set(re.findall(r'\w+://[^/"]+', json.dumps(replies))) == {played.url}
