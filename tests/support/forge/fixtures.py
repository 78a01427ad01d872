"""Fixtures for the stand-in forge."""

import pytest

from tests.support.forge import FakeGitHub, skip_waiting
from tests.support.forge.runner import Runner
from wikigate.forges.github.api import GitHub


@pytest.fixture
def waits():
    with skip_waiting() as waits:
        yield waits


@pytest.fixture
def fake(waits, monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with FakeGitHub() as fake:
        fake.commit("main", {"README.md": "A wiki.\n"})
        yield fake


@pytest.fixture
def github(fake):
    return GitHub(fake.address)


@pytest.fixture
def runner(hosted, fake, tmp_path):
    """GitHub Actions, on a wiki that has the workflows."""
    hosted.run("init", "--action", "acme/wikigate@v1")
    hosted.commit({})
    hosted.git("push", "-q", "origin", "main")
    return Runner(fake, tmp_path / "runner")
