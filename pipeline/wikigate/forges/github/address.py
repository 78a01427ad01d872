"""Where a repository lives on GitHub."""

import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

from wikigate.errors import UsageError
from wikigate.settings import setting
from wikigate.settings.credentials import concealed, without_login
from wikigate.settings.github import github_endpoints, github_token
from wikigate.settings.urls import WEB_PORTS, is_served_by, parsed_url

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
        return is_served_by(url, self.server_url) or is_served_by(url, self.api_url)

    def redact(self, text: str) -> str:
        return without_login(concealed(text.replace(self.token, "[token]")))


def find_address(origin_url: str | None) -> Address:
    """Combine the GITHUB_* settings with the URL of the remote called origin, if there is one."""
    server_url, api_url = github_endpoints()
    origin = _network_origin(origin_url) if origin_url else None
    owner, name = _repository(origin)
    if origin and origin.scheme in WEB_PORTS:
        git_url = without_login(origin.geturl())
    elif origin_url and not origin:
        git_url = origin_url
    else:
        git_url = f"{server_url}/{owner}/{name}.git"
    address = Address(server_url, api_url, owner, name, git_url, github_token())
    if origin:
        _require_trusted(origin, address)
    return address


def host_of(origin_url: str | None) -> str | None:
    origin = _network_origin(origin_url) if origin_url else None
    return origin.hostname.removeprefix("ssh.") if origin and origin.hostname else None


def _network_origin(origin_url: str) -> SplitResult | None:
    """The origin as a URL, or None when it is a folder on this machine."""
    if "://" in origin_url:
        url = parsed_url(origin_url, "The remote origin")
        return None if url.scheme == "file" else url
    if scp := _SCP_FORM.fullmatch(origin_url):
        return parsed_url(f"ssh://{scp['host']}/{scp['path']}", "The remote origin")
    return None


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
    if origin.scheme in WEB_PORTS:
        trusted = address.trusts(address.git_url)
    else:
        # ssh.github.com serves SSH on port 443.
        hosts = {urlsplit(url).hostname for url in (address.server_url, address.api_url)}
        trusted = not hosts.isdisjoint({host, host.removeprefix("ssh.")})
    if not trusted:
        place = f"{origin.scheme}://{origin.netloc.rpartition('@')[2]}"
        raise UsageError(
            f"The remote origin is on {place}, but GITHUB_TOKEN is sent only to "
            f"{address.server_url}. If that host is your GitHub server, set GITHUB_SERVER_URL to "
            "its address; otherwise correct the remote with `git remote set-url origin URL`."
        )
