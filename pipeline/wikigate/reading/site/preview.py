"""Serves a site from memory, on loopback only."""

import mimetypes
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock
from typing import Any
from urllib.parse import unquote

from wikigate.errors import UsageError, WikigateError

_LOOPBACK = "127.0.0.1"
# Windows takes these from its registry, where they can be wrong.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
Files = Mapping[str, bytes]


class Preview(ThreadingHTTPServer):
    """`current` gives the site's files, and is asked again whenever a browser opens a page."""

    def __init__(self, current: Callable[[], Files], port: int) -> None:
        self._current, self._lock = current, Lock()
        self._files = current()
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except (OSError, OverflowError) as error:
            raise UsageError(f"Port {port} cannot be used: {error}. Choose another.") from None
        self.url = f"http://{_LOOPBACK}:{self.server_port}/"

    def file(self, path: str, refresh: bool) -> bytes | None:
        with self._lock:
            if refresh:
                self._files = self._current()
            return self._files.get(path)


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        # Another site could point its own name at this address, and then read the wiki.
        if self.headers.get("Host", "").partition(":")[0] not in (_LOOPBACK, "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN)
        path = unquote(self.path.partition("?")[0]).removeprefix("/") or "index.html"
        is_visit = path.endswith(".html") and self.headers.get("Sec-Fetch-Dest") != "empty"
        try:
            data = self.server.file(path, refresh=is_visit)
        except WikigateError as error:
            return self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, explain=str(error))
        if data is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        kind = _TYPES.get(path.rpartition(".")[2]) or mimetypes.guess_type(path)[0]
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind or "application/octet-stream")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        # The search index is a script, which any site could otherwise load.
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.end_headers()
        self.wfile.write(data)
        return None

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""
