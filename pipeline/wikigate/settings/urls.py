"""Addresses that come with a credential: reading them, and telling whose server they are on."""

from urllib.parse import SplitResult, urlsplit

from wikigate.errors import UsageError

WEB_PORTS = {"http": 80, "https": 443}


def parsed_url(text: str, what: str) -> SplitResult:
    try:
        url = urlsplit(text)
        _ = url.port
    except ValueError:
        # The cause would quote the URL, which may hold a password.
        raise UsageError(f"{what} is not a valid URL. Check its host and port.") from None
    return url


def is_served_by(url: str, server: str) -> bool:
    """Whether the URL has the server's host and port, and is no less encrypted."""
    try:
        target, known = urlsplit(url), urlsplit(server)
        return _place(target) == _place(known) and target.scheme in ("https", known.scheme)
    except ValueError:
        return False


def _place(url: SplitResult) -> tuple[str | None, int | None]:
    return url.hostname, None if url.port == WEB_PORTS.get(url.scheme) else url.port
