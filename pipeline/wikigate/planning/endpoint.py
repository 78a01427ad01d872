"""An OpenAI-compatible server, and the only place that its key goes."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from wikigate.errors import UsageError
from wikigate.phrases import clipped
from wikigate.settings import number_setting, setting
from wikigate.settings.credentials import concealed, without_login
from wikigate.settings.urls import is_served_by, parsed_url
from wikigate.sources.secrets import redact

if TYPE_CHECKING:
    import openai

_OPENAI = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    key: str = field(repr=False)
    timeout: int

    @classmethod
    def configured(cls, model: str) -> "Endpoint":
        key, url = setting("OPENAI_API_KEY"), setting("OPENAI_BASE_URL")
        if not key and not url:
            raise UsageError(
                f"To use {model}, set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own."
            )
        if not re.fullmatch(r"[!-~]*", key):
            raise UsageError("OPENAI_API_KEY holds a character that no key has. Copy it again.")
        is_web = url.isprintable() and re.match(r"https?://[^\s/]+(/|$)", url)
        if url and not (is_web and parsed_url(url, "OPENAI_BASE_URL").hostname):
            raise UsageError("OPENAI_BASE_URL must be a URL, such as http://localhost:11434/v1.")
        return cls(url or _OPENAI, key, number_setting("WIKIGATE_TIMEOUT", 600))

    def __str__(self) -> str:
        return concealed(without_login(self.url))

    @property
    def client(self) -> "openai.OpenAI":
        return _client_for(self)

    def quoted(self, said: object) -> str:
        """What the server or the SDK said, short and safe to show."""
        text = concealed(" ".join(str(said).split()))
        text = text.replace(self.key, "[key]") if self.key else text
        return clipped(redact(without_login(text)), 300)


@cache
def _client_for(endpoint: Endpoint) -> "openai.OpenAI":
    """The planner and the judge share one, with its connections."""
    import openai

    def keep_to_the_endpoint(response: Any) -> None:
        # A redirect would take along the source, and any key in OPENAI_CUSTOM_HEADERS.
        location = response.headers.get("Location")
        if location and not is_served_by(urljoin(str(response.url), location), endpoint.url):
            del response.headers["Location"]

    client = openai.OpenAI(
        # The SDK insists on a key even where the server wants none.
        api_key=endpoint.key or "none",
        base_url=endpoint.url,
        timeout=endpoint.timeout,
        http_client=openai.DefaultHttpxClient(event_hooks={"response": [keep_to_the_endpoint]}),
    )
    # The SDK reads these from the environment, and would send them to any server.
    client.admin_api_key = None
    if not client.base_url.host.endswith(".openai.com"):
        client.organization = client.project = None
    return client
