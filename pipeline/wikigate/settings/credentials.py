"""The keys and tokens that this process holds, so that none of them is ever written or shown."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from wikigate.settings import setting
from wikigate.settings.github import GIT_USER

_KEYS = ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_WEBHOOK_SECRET", "GITHUB_TOKEN")
_HOLDERS = (*_KEYS, "OPENAI_BASE_URL", "OPENAI_CUSTOM_HEADERS")
_SECRET_NAME = re.compile(r"key|token|secret|password|auth|sig|code", re.IGNORECASE)
# Local servers are given stand-ins such as `ollama` or `not-needed`, which are ordinary words.
_NO_WORD = re.compile(r"(?=.*\d).{12,}|.{20,}", re.DOTALL)
_LOGIN = re.compile(r"(?<=://)[^/\s]*@")


def concealed(text: str) -> str:
    for spelling, name in _spellings():
        text = text.replace(spelling, f"[redacted {name}]")
    return text


def credential_in(data: bytes) -> str | None:
    """The name of a setting whose secret is in the data."""
    return next((name for spelling, name in _spellings() if os.fsencode(spelling) in data), None)


def without_login(text: str) -> str:
    """Takes the user and password out of every URL."""
    return _LOGIN.sub("", text)


def environment_for_children() -> dict[str, str]:
    """Without whatever looks like a credential, wikigate's own or not."""
    return {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith("OPENAI_") or _SECRET_NAME.search(name) or _LOGIN.search(value))
    }


def _spellings() -> list[tuple[str, str]]:
    return _spellings_of(tuple(map(setting, _HOLDERS)))


@cache
def _spellings_of(values: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each secret as a server might echo it, with its setting's name. The longest come first."""
    found = {
        spelling: name
        for name, value in zip(_HOLDERS, values, strict=True)
        for secret in filter(_NO_WORD.fullmatch, _secrets_in(name, value))
        for spelling in (secret, json.dumps(secret)[1:-1], quote(os.fsencode(secret), safe=""))
    }
    return sorted(found.items(), key=lambda item: -len(item[0]))


def _secrets_in(name: str, value: str) -> Iterator[str]:
    if name in _KEYS:
        yield value
    if name == "GITHUB_TOKEN" and value:
        yield _basic(GIT_USER, value)
    if name == "OPENAI_CUSTOM_HEADERS":
        headers = (line.partition(":") for line in value.splitlines())
        yield from (v.strip().split(" ")[-1] for k, _, v in headers if _SECRET_NAME.search(k))
    if name == "OPENAI_BASE_URL":
        with suppress(ValueError):
            url = urlsplit(value)
            user, password = unquote(url.username or ""), unquote(url.password or "")
            yield from (password or user, _basic(user, password))
            yield from (v for k, v in parse_qsl(url.query) if _SECRET_NAME.search(k))


def _basic(user: str, password: str) -> str:
    return b64encode(os.fsencode(f"{user}:{password}")).decode()
