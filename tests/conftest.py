import os

import pygit2
import pytest
from hypothesis import HealthCheck, settings

from tests.support.model import ScriptedModel
from tests.support.team import Team

pytest_plugins = ["tests.support.forge.fixtures"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_OPT_IN = ("WIKIGATE_OUTSIDE_DATA", "WIKIGATE_GITHUB_OPENAPI", "WIKIGATE_TEST_")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the developer's keys, git settings or cache, or can reach a real service."""
    for name in list(os.environ):
        is_setting = name.startswith(("GITHUB_", "GIT_", "OPENAI_", "WIKIGATE_"))
        if is_setting and not name.startswith(_OPT_IN):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text("[user]\nname = Ada Reviewer\nemail = ada@example.com\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / ".gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    pygit2.settings.search_path[pygit2.enums.ConfigLevel.GLOBAL] = str(home)


@pytest.fixture
def team(tmp_path):
    """A new wiki's repository."""
    return Team.start(tmp_path / "team")


@pytest.fixture
def model(monkeypatch):
    """A scripted endpoint on loopback, which wikigate is set to use."""
    with ScriptedModel() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def hosted(team, fake, waits, monkeypatch):
    """The team's repository, pushed to the stand-in forge `fake`."""
    for name, value in fake.env.items():
        monkeypatch.setenv(name, value)
    team.git("remote", "add", "origin", fake.clone_url)
    team.git("push", "-qf", "origin", "main")
    return team
