"""The main job on a server that knows only pull requests, with a folder as the remote."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.support.forge.scenes import DEPOT, FLEET, land


class PullsOnly(BaseHTTPRequestHandler):
    """It ignores filters, gives few fields, and answers 404 to everything else."""

    def answer(self):
        pulls, length = self.server.pulls, int(self.headers.get("Content-Length", 0))
        sent = json.loads(self.rfile.read(length) or "{}")
        path = self.path.partition("?")[0].removeprefix("/repos/acme/wiki")
        status, data = 404, {"message": "Not Found"}
        if (self.command, path) == ("GET", "/pulls"):
            status, data = 200, pulls
        elif (self.command, path) == ("POST", "/pulls"):
            ends = {end: {"ref": sent[end]} for end in ("head", "base")}
            number = len(pulls) + 1
            made = {"number": number, "html_url": f"/pull/{number}", "state": "open"}
            status, data = 201, sent | ends | made
            pulls.append(data)
        elif self.command == "PATCH" and path.startswith("/pulls/"):
            status, data = 200, pulls[int(path.rpartition("/")[2]) - 1]
            data.update(sent)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    do_GET = do_POST = do_PATCH = answer  # noqa: N815

    def log_message(self, format, *args):
        pass


@pytest.fixture
def pulls(team, tmp_path, monkeypatch):
    team.git("clone", "-q", "--bare", ".", tmp_path / "origin.git")
    team.git("remote", "add", "origin", tmp_path / "origin.git")
    with HTTPServer(("127.0.0.1", 0), PullsOnly) as server:
        server.pulls = []
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GITHUB_REPOSITORY", "acme/wiki")
        monkeypatch.setenv("GITHUB_TOKEN", "plain-token")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server.pulls
        server.shutdown()


@pytest.mark.parametrize("command", [("ingest", "--pr"), ("action",)])
def test_missing_routes_do_not_stop_the_main_job(team, pulls, model, waits, command):
    land(team, {"raw/depot.md": DEPOT, "raw/fleet.md": FLEET})
    team.run(*command), team.run(*command)
    assert [pull["title"] for pull in pulls] == ["Ingest Depot", "Ingest Fleet"]
    pulls[0]["state"] = "closed"
    land(team, {"raw/fleet.md": FLEET.replace("40", "50")})
    team.run(*command)
    assert [pull["state"] for pull in pulls] == ["closed", "closed", "open"]
    assert "50 lorries" in pulls[2]["body"]
