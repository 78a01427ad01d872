"""Which GitHub is meant, and the only servers that may see its token."""

import re
from urllib.parse import urlsplit

from wikigate.errors import UsageError
from wikigate.settings import setting
from wikigate.settings.urls import WEB_PORTS, is_served_by, parsed_url

PUBLIC_SERVER = "https://github.com"
GIT_USER = "x-access-token"


def github_token() -> str:
    token = setting("GITHUB_TOKEN")
    if not token:
        raise UsageError(
            "GITHUB_TOKEN is not set. In a workflow, pass it under `env:`; "
            "in a terminal, run `export GITHUB_TOKEN=$(gh auth token)`."
        )
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError("GITHUB_TOKEN holds a space or a character no token has. Copy it again.")
    return token


def github_endpoints() -> tuple[str, str]:
    """The addresses of the server and of its API. Either setting gives the other."""
    server, api = _url_setting("GITHUB_SERVER_URL"), _url_setting("GITHUB_API_URL")
    server = server or (_server_for(api) if api else PUBLIC_SERVER)
    return server, api or _api_for(server)


def github_login(url: str) -> tuple[str, str] | None:
    """The user and token for git, if there is a token and this URL may see it."""
    if setting("GITHUB_TOKEN") and any(is_served_by(url, known) for known in github_endpoints()):
        return GIT_USER, github_token()
    return None


def _url_setting(name: str) -> str:
    value = setting(name).rstrip("/")
    if not value:
        return ""
    url = parsed_url(value, name)
    if url.scheme not in WEB_PORTS or not url.hostname or "@" in url.netloc or url.query:
        raise UsageError(f"{name} must be a plain URL, such as https://github.example.com.")
    return url.geturl()


def _server_for(api_url: str) -> str:
    if api_url.endswith("/api/v3"):
        return api_url.removesuffix("/api/v3")
    api = urlsplit(api_url)
    return f"{api.scheme}://{api.netloc.removeprefix('api.')}"


def _api_for(server_url: str) -> str:
    server = urlsplit(server_url)
    host = server.hostname or ""
    if host == "github.com" or host.endswith(".ghe.com"):
        return f"{server.scheme}://api.{host}"
    return f"{server_url}/api/v3"
