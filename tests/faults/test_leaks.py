"""Every credential is a canary of no known format. None may be seen anywhere but at its server."""

import io
import json
import os
import subprocess
import sys
import zipfile
from base64 import b64encode
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from tests.support.forge.scenes import DEPOT, FLEET, land, pull_for
from tests.support.loopback import LoopbackServer
from tests.support.model import KEY, Reply, faithful_plan, plan
from tests.support.team import wikigate
from wikigate.sources.guards.confinement import confined

PASSWORD = "canary_password_0123"
HEADER_KEY = "canary_header_0123"
OTHERS = {
    "OPENAI_ADMIN_KEY": "canary_admin_0123",
    "OPENAI_WEBHOOK_SECRET": "canary_webhook_0123",
    "OPENAI_ORG_ID": "canary_organisation",
    "OPENAI_PROJECT_ID": "canary_project",
}


class Watch:
    """Collects all that is said, and looks there and in all that is stored."""

    def __init__(self, team, fake, model, folder):
        self.team, self.fake, self.model, self._folder = team, fake, model, folder
        self.said = []
        self.tokens = [fake.token, fake.read_token]
        self.tokens += [basic("x-access-token", token) for token in self.tokens]
        self.keys = [KEY, PASSWORD, basic("ada", PASSWORD), HEADER_KEY]

    def run(self, *words, code=0):
        """As text and as JSON. Returns the text."""
        runs = [self.team.run(*words, *form, code=code) for form in ((), ("--output", "json"))]
        self.said += [run.out + run.err for run in runs]
        return self.said[-2]

    def places(self):
        yield "the output", "".join(self.said)
        for repository in (self.team.root, self.fake.bare):
            command = ["git", "-C", repository, "cat-file", "--batch-all-objects", "--batch"]
            yield repository, subprocess.check_output(command).decode("latin-1")
        homes = [Path(os.environ[name]) for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME")]
        for file in (file for top in (self._folder, *homes) for file in top.rglob("*")):
            if file.is_file() and not {"outside", "hooks", "objects"} & set(file.parts):
                yield file, file.read_text("latin-1")
        yield "GitHub", "".join(r.content.decode("latin-1") for r in self.fake.writes)
        yield "the prompts", json.dumps([request.body for request in self.model.requests])

    def assert_nothing_leaked(self, but=()):
        everything = [*self.tokens, *self.keys, *OTHERS.values()]
        found = [(place, held(text, everything)) for place, text in self.places()]
        assert [(place, seen) for place, seen in found if seen and place not in but] == []
        to_github = str([request.headers.items() for request in self.fake.requests])
        to_model = str([request.headers for request in self.model.requests])
        assert held(to_github, [*self.keys, *OTHERS.values()]) == []
        assert held(to_model, [*self.tokens, *OTHERS.values()]) == []


def basic(user, password):
    return b64encode(f"{user}:{password}".encode()).decode()


def held(text, canaries):
    """Also behind Markdown's and JSON's escapes."""
    return [canary for canary in canaries if canary in text.replace("\\", "")]


@pytest.fixture
def watch(hosted, fake, model, tmp_path, monkeypatch):
    for setting in {**OTHERS, "OPENAI_CUSTOM_HEADERS": f"api-key: {HEADER_KEY}"}.items():
        monkeypatch.setenv(*setting)
    land(hosted, {"raw/fleet.md": FLEET})
    hosted.git("remote", "set-url", "origin", fake.git_url)
    return Watch(hosted, fake, model, tmp_path)


@pytest.fixture
def elsewhere():
    """Another server, which asks for a login and notes what it is sent."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.heard += f"{self.path}\n{self.headers}"
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="elsewhere"')
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_POST = do_GET  # noqa: N815

        def log_message(self, *arguments):
            pass

    with LoopbackServer(Handler) as server:
        server.heard = ""
        yield server


def test_the_watch_sees_a_leak(watch):
    watch.team.commit({"notes.txt": KEY})
    watch.team.git("rm", "-q", "notes.txt")
    with pytest.raises(AssertionError, match=KEY):
        watch.assert_nothing_leaked()


def test_servers_that_echo_what_they_were_sent(runner, watch, fake, model, monkeypatch):
    url = model.env["OPENAI_BASE_URL"]
    echo = f"{KEY} {HEADER_KEY} {PASSWORD} {basic('ada', PASSWORD)}"
    monkeypatch.setenv("OPENAI_BASE_URL", url.replace("://", f"://ada:{PASSWORD}@"))
    model.default["plan"] = Reply(status=400, body={"error": echo})
    assert "[redacted OPENAI_API_KEY]" in watch.run("ingest", "--pr", code=2)
    for reply in (Reply(body=echo), Reply(refusal=echo, content=""), {echo: echo}):
        model.default["plan"] = reply
        watch.run("ingest", "raw/fleet.md", code=3)
    watch.said.append(runner.plan(code=3, retry=True)[0].log + runner.job("publish").log)

    def echoing(request):
        lie = {"title": echo, "type": "Entity", "claims": [{"lines": [2], "text": echo}]}
        return plan(*faithful_plan(request)["pages"], lie, questions=[f"What is {echo}?"])

    model.default["plan"] = echoing
    watch.run("ingest", "--dry-run", "--retry")
    tokens = f"{fake.token} {basic('x-access-token', fake.token)}"
    fake.fail("POST /pulls", 422, {"message": tokens})
    runner.plan(retry=True)
    watch.said.append(runner.job("publish", code=1).log)
    assert "redacted" in watch.said[-1]
    fake.reject_pushes("wikigate/*", tokens)
    fake.commit("main", {"raw/depot.md": DEPOT})
    assert "redacted" in watch.run("ingest", "--pr", code=1)
    fake.comment(pull_for(fake, "fleet").number, f"/wiki drop {fake.token}")
    watch.said.append(runner.job("all", code=1).log)
    assert len(fake.issues) == 1
    watch.assert_nothing_leaked()


@pytest.mark.parametrize("name", ["OPENAI_API_KEY", "GITHUB_TOKEN"])
def test_a_credential_with_stray_white_space(watch, name, monkeypatch):
    value = os.environ[name]
    for broken in (f"{value}\n{value}", f"Bearer {value}", f"{value}é"):
        monkeypatch.setenv(name, broken)
        assert f"{name} holds" in watch.run("ingest", "--pr", code=2)
    monkeypatch.setenv(name, f" {value}\r\n")
    watch.run("ingest", "--pr")
    watch.assert_nothing_leaked()


def test_addresses_that_carry_a_login(watch, fake, elsewhere, monkeypatch):
    team, url = watch.team, elsewhere.url.replace("://", f"://ada:{PASSWORD}@")
    for base_url in (f"{url}/v1", f"{url}x/v1", url.replace("http", "ftp"), f"{url}/v1\tx"):
        monkeypatch.setenv("OPENAI_BASE_URL", base_url)
        watch.run("ingest", code=2)
    for wiki, code in ((fake.clone_url, 0), (f"{url}/acme/wiki.git", 3), (f"{url}x/w.git", None)):
        watch.run("search", "--wiki", wiki, "index", code=code)
    for origin in (f"{url}/acme/wiki.git", f"{url}x/acme/wiki.git"):
        team.git("remote", "set-url", "origin", origin)
        watch.run("status", "--pr", code=2)
        watch.run("doctor", code=1)
    team.git("remote", "set-url", "origin", fake.clone_url)
    watch.run("ingest", "--pr", "--model", "offline")
    fake.go_down()
    watch.run("refresh", "--pr", code=3)
    watch.assert_nothing_leaked(but=[team.root / ".git/config"])
    assert held(elsewhere.heard, watch.tokens) == []


def test_a_source_that_holds_a_live_key_is_refused(watch, fake, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "notes.md").write_text(f"{FLEET}\nNorthwind Freight signs in with {KEY}.\n")
    (outside / "page.html").write_text(f"<p>{DEPOT}</p><!-- {fake.token} -->")
    with zipfile.ZipFile(Path(__file__).parents[1] / "sources/data/exports/report.docx") as sample:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as copy:
            for part in sample.namelist():
                copy.writestr(part, sample.read(part))
            copy.writestr("customXml/item9.xml", f"<key>{KEY}</key>")
    (outside / "report.docx").write_bytes(packed.getvalue())
    for file, name in (
        ("notes.md", "OPENAI_API_KEY"),
        ("page.html", "GITHUB_TOKEN"),
        ("report.docx", "OPENAI_API_KEY"),
    ):
        assert name in watch.run("ingest", "--pr", outside / file, code=1)
    watch.run("extract", outside / "notes.md", code=None)
    watch.assert_nothing_leaked()


def test_a_committed_key_spreads_no_further(runner, watch, fake):
    fake.commit("main", {"raw/notes.md": f"Northwind Freight signs in with {KEY}.\n"})
    watch.said.append(runner.plan(code=1)[0].log + runner.job("publish").log)
    (issue,) = fake.issues.values()
    assert "raw/notes.md" in issue.body
    assert len(fake.pulls) == 1
    watch.assert_nothing_leaked(but=[fake.bare])
    holders = ["git", "-C", fake.bare, "grep", "-l", KEY, "main", "wikigate-state"]
    holders.append(pull_for(fake, "fleet").branch)
    assert all(line.endswith(b":raw/notes.md") for line in subprocess.check_output(holders).split())


def test_nothing_follows_a_redirect_or_a_link(watch, fake, model, elsewhere, monkeypatch):
    away = {"Location": f"{elsewhere.url}/acme/wiki.git/info/refs?service=git-upload-pack"}
    fake.fail("git refs", 302, b"", away, times=2)
    assert "elsewhere" in watch.run("status", "--pr", code=2)
    fake.fail("git refs", 302, b"", away, times=2)
    watch.run("search", "--wiki", fake.git_url, "index", code=3)
    fake.fail("GET /pulls", 307, b"", away, times=2)
    watch.run("status", "--pr", code=2)
    fake.fail("GET /pulls", 200, [], {"Link": f'<{elsewhere.url}/pulls>; rel="next"'}, times=2)
    assert "another host" in watch.run("status", "--pr", code=2)
    assert elsewhere.heard
    # Every address within GitHub's replies now points at the other server.
    monkeypatch.setattr(fake, "api_url", elsewhere.url)
    monkeypatch.setattr(fake, "web_url", elsewhere.url)
    heard = elsewhere.heard
    watch.run("ingest", "--pr", "--model", "offline")
    model.default["plan"] = model.default["embeddings"] = Reply(status=307, headers=away)
    watch.team.commit({"raw/depot.md": DEPOT})
    assert "redirects to another server" in watch.run("ingest", code=2)
    watch.team.run("merge")
    monkeypatch.setenv("WIKIGATE_EMBEDDINGS", "endpoint:scripted")
    assert "redirects to another server" in watch.run("search", "lorries", code=2)
    assert elsewhere.heard == heard
    assert held(heard, [*watch.tokens, *watch.keys]) == []
    watch.assert_nothing_leaked()


def test_a_parsers_process_gets_no_credential(watch):
    (environment,) = confined(eval, "iter([str(__import__('os').environ)])")
    assert "PATH" in environment
    assert held(environment, [*watch.tokens, *watch.keys, *OTHERS.values()]) == []


def test_a_crash_shows_no_credential(watch, capsys, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.__excepthook__)
    wikigate("-C", watch.team.root, "status")
    sys.excepthook(ValueError, ValueError(f"A bug, with {KEY}"), None)
    assert capsys.readouterr().err == "ValueError: A bug, with [redacted OPENAI_API_KEY]\n"


def test_a_stand_in_for_a_key_is_an_ordinary_word(team, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "lorries")
    team.ingest_and_merge({"raw/fleet.md": FLEET})
    assert "40 lorries" in team.run("search", "Northwind owns").out
