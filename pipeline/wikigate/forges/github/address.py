"""Where a repository lives on GitHub, and the only hosts that may see the token."""

import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from wikigate.errors import UsageError
from wikigate.settings import setting

PUBLIC_SERVER = "https://github.com"
GIT_USER = "x-access-token"

_WEB_SCHEMES = ("http", "https")
# A one-letter host is a Windows drive.
_SCP_FORM = re.compile(r"(?:[^@/]+@)?(?P<host>[^@:/\\]{2,}):(?P<path>.*)")
_OWNER_AND_NAME = re.compile(r"[\w-][\w.-]*/(?!\.\.?$)[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class Address:
    server_url: str
    api_url: str
    owner: str
    name: str
    git_url: str
    token: str = field(repr=False)

    @property
    def web_url(self) -> str:
        return f"{self.server_url}/{self.owner}/{self.name}"

    def trusts(self, url: str) -> bool:
        """Whether `url` is on the server or API host, and no less encrypted than it."""
        target = urlsplit(url)
        return any(
            target.hostname == known.hostname and target.scheme in ("https", known.scheme)
            for known in (urlsplit(self.server_url), urlsplit(self.api_url))
        )

    def redact(self, text: str) -> str:
        return text.replace(self.token, "[token]")


def find_address(origin_url: str | None) -> Address:
    """Combine the GITHUB_* settings with the URL of the remote called origin, if there is one."""
    server_url, api_url = _endpoints()
    origin = _network_origin(origin_url) if origin_url else None
    owner, name = _repository(origin)
    if origin and origin.scheme in _WEB_SCHEMES:
        git_url = _without_credentials(origin)
    elif origin_url and not origin:
        git_url = origin_url
    else:
        git_url = f"{server_url}/{owner}/{name}.git"
    address = Address(server_url, api_url, owner, name, git_url, _token())
    if origin:
        _require_trusted(origin, address)
    return address


def host_of(origin_url: str | None) -> str | None:
    origin = _network_origin(origin_url) if origin_url else None
    return origin.hostname.removeprefix("ssh.") if origin and origin.hostname else None


def _token() -> str:
    token = setting("GITHUB_TOKEN")
    if not token:
        raise UsageError(
            "GITHUB_TOKEN is not set. In a workflow, pass it under `env:`; "
            "in a terminal, run `export GITHUB_TOKEN=$(gh auth token)`."
        )
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError("GITHUB_TOKEN holds a space or a character no token has. Copy it again.")
    return token


def _endpoints() -> tuple[str, str]:
    server, api = _url_setting("GITHUB_SERVER_URL"), _url_setting("GITHUB_API_URL")
    server = server or (_server_for(api) if api else PUBLIC_SERVER)
    return server, api or _api_for(server)


def _url_setting(name: str) -> str:
    value = setting(name).rstrip("/")
    if not value:
        return ""
    url = _split(value, name)
    if url.scheme not in _WEB_SCHEMES or not url.hostname or "@" in url.netloc or url.query:
        raise UsageError(f"{name} must be a plain URL, such as https://github.example.com.")
    return url.geturl()


def _split(text: str, what: str) -> SplitResult:
    try:
        url = urlsplit(text)
        _ = url.port
    except ValueError:
        # The cause would quote the URL, which may hold a password.
        raise UsageError(f"{what} is not a valid URL. Check its host and port.") from None
    return url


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


def _network_origin(origin_url: str) -> SplitResult | None:
    """The origin as a URL, or None when it is a folder on this machine."""
    if "://" in origin_url:
        url = _split(origin_url, "The remote origin")
        return None if url.scheme == "file" else url
    if scp := _SCP_FORM.fullmatch(origin_url):
        return _split(f"ssh://{scp['host']}/{scp['path']}", "The remote origin")
    return None


def _without_credentials(url: SplitResult) -> str:
    return url._replace(netloc=url.netloc.rpartition("@")[2]).geturl()


def _repository(origin: SplitResult | None) -> tuple[str, str]:
    path = origin.path.strip("/").removesuffix(".git") if origin else ""
    full_name = setting("GITHUB_REPOSITORY") or "/".join(path.split("/")[-2:])
    if not _OWNER_AND_NAME.fullmatch(full_name):
        raise UsageError(
            "Cannot tell which GitHub repository this is. Set GITHUB_REPOSITORY to OWNER/NAME, "
            "or leave it unset and point the remote origin at the repository."
        )
    owner, name = full_name.split("/")
    return owner, name


def _require_trusted(origin: SplitResult, address: Address) -> None:
    host = origin.hostname or ""
    if origin.scheme in _WEB_SCHEMES:
        trusted = address.trusts(address.git_url)
    else:
        # ssh.github.com serves SSH on port 443.
        trusted = any(address.trusts(f"https://{h}") for h in (host, host.removeprefix("ssh.")))
    if not trusted:
        raise UsageError(
            f"The remote origin is on {origin.scheme}://{host}, but GITHUB_TOKEN is sent only to "
            f"{address.server_url}. If that host is your GitHub server, set GITHUB_SERVER_URL to "
            "its address; otherwise correct the remote with `git remote set-url origin URL`."
        )
