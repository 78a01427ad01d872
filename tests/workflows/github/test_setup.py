import json
import re
from importlib import metadata
from types import SimpleNamespace

import pytest
import yaml

from tests.support.forge.scenes import clone
from tests.support.model import Reply
from tests.support.team import Team, wikigate
from wikigate.cli.annotations import annotate
from wikigate.finding import Finding
from wikigate.workflows.github.scaffold import WORKFLOWS, installed_action

WORKFLOW = ".github/workflows/wikigate.yml"
COMMIT = "a1" * 20


def test_init_never_guesses_the_action(team):
    assert "wikigate init --action OWNER/REPO@REF" in team.run("init").out
    for wrong in ("wikigate", "acme/wikigate", "acme/wikigate@v1\n  run: x"):
        team.run("init", "--action", wrong, code=2)
    team.run("init", "--owner", "not a name", code=2)
    assert not (team.root / ".github").exists()


@pytest.mark.parametrize(
    ("url", "is_git", "host", "action"),
    [
        ("https://github.com/acme/gate.git", True, None, f"acme/gate@{COMMIT}"),
        ("ssh://git@git.example/acme/gate", True, "git.example", f"acme/gate@{COMMIT}"),
        ("https://github.com/acme/gate/archive/refs/tags/v1.2.zip", False, None, "acme/gate@v1.2"),
        ("https://gitlab.example/acme/gate.git", True, "github.com", None),
        ("https://github.com/acme/gate.git", True, "git.example", None),
        ("https://github.com/acme/gate.whl", False, None, None),
        ("file:///acme/gate", True, None, None),
    ],
)
def test_the_action_is_where_this_copy_came_from(monkeypatch, url, is_git, host, action):
    origin = {"url": url, **({"vcs_info": {"commit_id": COMMIT}} if is_git else {})}
    installed = SimpleNamespace(read_text=lambda _: json.dumps(origin))
    monkeypatch.setattr(metadata, "distribution", lambda _: installed)
    assert installed_action(host) == action


def test_no_job_has_both_the_key_and_a_write_token(tmp_path):
    wikigate("init", tmp_path, "--action", "acme/wikigate@v1", "--owner", "ada")
    team = Team(tmp_path)
    jobs = yaml.safe_load(team.read(WORKFLOW, "main"))["jobs"].values()
    powers = [("secrets." in str(job), "write" in job["permissions"].values()) for job in jobs]
    assert powers == [(True, False), (False, True)]
    assert "/schema/ @ada\n" in team.read(".github/CODEOWNERS", "main")
    assert yaml.safe_load(team.read("schema/contract.yaml"))["review"]["owners"] == ["@ada"]
    team.assert_sound()


@pytest.mark.parametrize(
    ("origin", "is_enterprise"),
    [
        ("git@github.com-work:acme/wiki.git", False),
        ("git@work:acme/wiki.git", False),
        ("https://acme.ghe.com/acme/wiki", False),
        ("git@git.example:acme/wiki.git", True),
    ],
)
def test_only_enterprise_server_gets_the_old_artifact_actions(team, origin, is_enterprise):
    team.git("remote", "add", "origin", origin)
    team.run("init", "--action", "acme/wikigate@v1")
    text = "".join(map(team.read, WORKFLOWS))
    assert ("# v3" in text) == is_enterprise
    assert all(len(ref) == 40 for ref in re.findall(r"uses: actions/\S+@(\S+)", text))


def test_init_only_adds_to_a_teams_own_files(team):
    team.commit({WORKFLOW: "# Ours\n", "docs/CODEOWNERS": "/src/ @bob"})
    for _ in range(2):
        team.run("init", "--action", "acme/wikigate@v1", "--owner", "@acme/editors")
    owners = team.read("docs/CODEOWNERS")
    assert owners.startswith("/src/ @bob\n") and owners.count("/schema/ @acme/editors\n") == 1
    assert team.read(WORKFLOW) == "# Ours\n" and not (team.root / ".github/CODEOWNERS").exists()


def test_doctor_names_each_fix(hosted, fake, model, monkeypatch):
    model.default["greeting"] = Reply(status=401)
    fake.token_is_admin, fake.actions_can_open_pulls, fake.has_issues = True, False, False
    fake.protect("main", dismiss_stale=True)
    monkeypatch.setenv("GITHUB_TOKEN", fake.read_token)
    said = clone(hosted, fake, "shallow", "--depth", "1").run("doctor", code=1).out
    fixes = ["--unshallow", "OPENAI_API_KEY", "contents: write", "Allow GitHub Actions", "--action"]
    fixes += ["--owner", "a required check", "Stale approvals", "no status issue"]
    assert [fix for fix in fixes if fix not in said] == []


def test_doctor_passes_a_good_set_up(hosted, fake, model):
    model.default["greeting"] = {"word": "hello"}
    hosted.run("init", "--action", "acme/wikigate@v1", "--owner", "ada")
    hosted.commit({})
    fake.token_is_admin = True
    fake.protect("main", ["wikigate/gate"])
    assert {check["state"] for check in hosted.json("doctor")["checks"]} == {"ok"}


def test_doctor_needs_no_github_for_a_local_wiki(team):
    assert "changes stay local" in team.run("doctor", "--model", "offline").out
    assert "No model is chosen" in team.run("doctor", code=1).out


def test_an_annotation_is_one_line_whatever_it_holds(monkeypatch, capsys):
    findings = [Finding("uncited", "error", "wiki/a,b:c.md", 3, "5%\nmore")]
    annotate(findings)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    annotate(findings)
    expected = "::error file=wiki/a%2Cb%3Ac.md,line=3,title=uncited::5%25%0Amore\n"
    assert capsys.readouterr().err == expected
