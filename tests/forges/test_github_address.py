import pytest

from wikigate.errors import UsageError
from wikigate.forges.github.address import find_address

TOKEN = "secret-token"
PUBLIC = "https://github.com/acme/wiki.git"


@pytest.fixture(autouse=True)
def settings(monkeypatch):
    for name in ("GITHUB_REPOSITORY", "GITHUB_SERVER_URL", "GITHUB_API_URL"):
        monkeypatch.setenv(name, "")
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN + "\n")


@pytest.mark.parametrize(
    ("origin", "git_url"),
    [
        (PUBLIC, PUBLIC),
        ("https://GitHub.com/acme/wiki/", "https://GitHub.com/acme/wiki/"),
        (f"https://me:{TOKEN}@github.com/acme/wiki.git", PUBLIC),
        ("git@github.com:acme/wiki.git", PUBLIC),
        ("github.com:acme/wiki", PUBLIC),
        ("ssh://git@github.com/acme/wiki.git", PUBLIC),
        ("ssh://git@ssh.github.com:443/acme/wiki.git", PUBLIC),
    ],
)
def test_origin_forms(origin, git_url):
    address = find_address(origin)
    assert (address.git_url, address.token) == (git_url, TOKEN)
    assert address.web_url == "https://github.com/acme/wiki"
    assert address.api_url == "https://api.github.com"
    assert TOKEN not in repr(address)


@pytest.mark.parametrize("given", ["GITHUB_SERVER_URL", "GITHUB_API_URL"])
@pytest.mark.parametrize(
    ("server", "api"),
    [
        ("https://github.com", "https://api.github.com"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://git.acme.example:8443", "https://git.acme.example:8443/api/v3"),
        ("https://api.acme.example", "https://api.acme.example/api/v3"),
    ],
)
def test_either_endpoint_gives_the_other(monkeypatch, given, server, api):
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/wiki")
    monkeypatch.setenv(given, (server if given == "GITHUB_SERVER_URL" else api) + "/")
    address = find_address(None)
    assert (address.server_url, address.api_url) == (server, api)
    assert address.git_url == f"{server}/acme/wiki.git"


@pytest.mark.parametrize("origin", ["/srv/wiki.git", "../a:b", "file:///srv/w.git", r"C:\w.git"])
def test_local_origin_is_kept_and_needs_the_repository_named(monkeypatch, origin):
    with pytest.raises(UsageError, match="GITHUB_REPOSITORY"):
        find_address(origin)
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/wiki")
    address = find_address(origin)
    assert address.git_url == origin
    assert not address.trusts(origin)


@pytest.mark.parametrize(
    "origin",
    [
        f"https://me:{TOKEN}@other.example/acme/wiki.git",
        "https://github.com.other.example/acme/wiki.git",
        "https://github.com@other.example/acme/wiki.git",
        "git@other.example:acme/wiki.git",
        "http://github.com/acme/wiki.git",
    ],
)
def test_origin_where_the_token_may_not_go(origin):
    with pytest.raises(UsageError, match="GITHUB_SERVER_URL") as raised:
        find_address(origin)
    assert TOKEN not in str(raised.value)


def test_enterprise_token_is_not_sent_to_the_public_server(monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", "https://git.acme.example/api/v3")
    with pytest.raises(UsageError, match="GITHUB_SERVER_URL"):
        find_address(PUBLIC)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GITHUB_TOKEN", ""),
        ("GITHUB_TOKEN", f"{TOKEN}\nmore"),
        ("GITHUB_REPOSITORY", "wiki"),
        ("GITHUB_REPOSITORY", "acme/.."),
        ("GITHUB_SERVER_URL", "github.com"),
        ("GITHUB_API_URL", f"https://{TOKEN}@api.github.com"),
        ("GITHUB_API_URL", f"https://api.github.com:{TOKEN}"),
    ],
)
def test_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=name) as raised:
        find_address(PUBLIC)
    assert TOKEN not in str(raised.value)
