import json
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.support.site import bundle
from tests.support.team import wikigate


def test_the_preview_follows_edits_and_serves_only_the_site(tmp_path):
    bundle(tmp_path, {"index.md": "# Home", "a b.md": "First."})
    command = [sys.executable, "-m", "wikigate", "-C", tmp_path, "site", "--serve", "--output=json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = urlsplit(json.loads("".join(server.stdout.readline() for _ in range(3)))["url"])

            def get(path, **headers):
                connection = HTTPConnection(url.hostname, url.port, timeout=30)
                connection.request("GET", path, headers=headers)
                with connection.getresponse() as reply:
                    return reply.read().decode() if reply.status == 200 else reply.status

            assert url.hostname == "127.0.0.1"
            assert "First." in get("/wiki/a%20b.html")
            bundle(tmp_path, {"a b.md": "The second."})
            assert "The second." in get("/wiki/a%20b.html")
            assert get("/index.md") == get("/wiki/../index.md") == 404
            assert get("/", Host="other.example") == 403
            busy = wikigate("-C", tmp_path, "site", "--serve", "--port", url.port, code=2)
            assert "cannot be used" in busy.err
        finally:
            server.terminate()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a b.md", "index.md"]
