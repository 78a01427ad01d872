"""The stand-in's HTTP side: authentication, paging, injected faults and the request log."""

import json
from base64 import b64decode
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from threading import RLock
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.forge.routes import NOT_ACCESSIBLE, ROUTES, Listing, find_route
from tests.support.forge.state import ApiError, State
from tests.support.loopback import LoopbackServer

WRITE_TOKEN = "stand-in-write-token"
READ_TOKEN = "stand-in-read-token"
GIT_ROUTES = {
    "/info/refs": "git refs",
    "/git-upload-pack": "git fetch",
    "/git-receive-pack": "git push",
}


@dataclass
class Response:
    status: int
    body: Any  # Bytes are sent as they are, anything else as JSON.
    headers: dict[str, str] = field(default_factory=dict)
    is_withheld: bool = False  # Never sent: the client must give up.


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message = field(repr=False)
    content: bytes = field(repr=False)
    route: str = "unknown"
    response: Response | None = field(default=None, repr=False)  # None if the line was dropped.

    @property
    def json(self) -> Any:
        return json.loads(self.content) if self.content else None

    @property
    def token(self) -> str:
        scheme, _, value = self.headers.get("Authorization", "").partition(" ")
        return b64decode(value).decode().partition(":")[2] if scheme == "Basic" else value


# A fault is given the normal way to answer. Returning None drops the connection.
Fault = Callable[[Callable[[], Response]], Response | None]


class Server(LoopbackServer):
    state: State

    def __init__(self) -> None:
        super().__init__(_Handler)
        self.lock = RLock()
        self.log: list[Request] = []
        self.faults: dict[str, deque[Fault]] = defaultdict(deque)
        self.pushes = 0
        self.on_request: Callable[[Request], object] = lambda request: None

    def respond(self, request: Request) -> Response | None:
        with self.lock:
            self.log.append(request)
            self.state.follow_branches()
            answer = self._dispatch(request)
            if request.token not in (WRITE_TOKEN, READ_TOKEN):
                request.response = self._error(401, "Bad credentials")
                if not request.path.startswith("/api/"):
                    request.response.headers["WWW-Authenticate"] = 'Basic realm="GitHub"'
            elif faults := self.faults[request.route] or self.faults["*"]:
                request.response = faults.popleft()(answer)
            else:
                request.response = answer()
            self.state.follow_branches()
            self.on_request(request)
            return request.response

    def _dispatch(self, request: Request) -> Callable[[], Response]:
        full_name = f"{self.state.owner}/{self.state.name}"
        git_path = request.path.removeprefix(f"/{full_name}").removeprefix(".git")
        if git_path in GIT_ROUTES:
            request.route = GIT_ROUTES[git_path]
            return lambda: self._git(request, git_path)
        _, root, api_path = request.path.partition(f"/api/v3/repos/{full_name}")
        if root and (found := find_route(request.method, api_path)):
            request.route, values = found
            return lambda: self._api(request, values)
        return lambda: self._error(404, "Not Found")

    def _git(self, request: Request, path: str) -> Response:
        query = urlencode(request.query)
        if "git-receive-pack" in path + query and request.token != WRITE_TOKEN:
            return Response(403, b"Write access to repository not granted.")
        # Before a large push, git probes with an empty one.
        self.pushes += request.route == "git push" and request.content != b"0000"
        status, headers, content = self.state.git.serve(
            request.method, path, query, request.headers, request.content
        )
        return Response(status, content, headers)

    def _api(self, request: Request, values: list[str]) -> Response:
        _, handler, status = ROUTES[request.route]
        if request.method != "GET" and request.token != WRITE_TOKEN:
            return self._error(403, NOT_ACCESSIBLE)
        try:
            result = handler(self.state, request.json or request.query, *values)
        except ApiError as error:
            return self._error(error.status, error.message)
        if isinstance(result, Listing):
            return self._page(request, result)
        return Response(status, result)

    def _page(self, request: Request, listing: Listing) -> Response:
        size = min(int(request.query.get("per_page", 30)), self.state.page_size)
        page = int(request.query.get("page", 1))
        items = listing.items[(page - 1) * size : page * size]
        body = [listing.render(self.state, item) for item in items]
        if listing.key:
            body = {**listing.envelope, "total_count": len(listing.items), listing.key: body}
        if page * size >= len(listing.items):
            return Response(200, body)
        following = (
            f"{self.state.url}{request.path}?{urlencode(request.query | {'page': page + 1})}"
        )
        return Response(200, body, {"Link": f'<{following}>; rel="next"'})

    def _error(self, status: int, message: str) -> Response:
        body = {"message": message, "documentation_url": f"{self.state.url}/docs"}
        if status == 422:
            body |= {"message": "Validation Failed"}
            body |= {"errors": [{"code": "custom", "message": message}]}
        return Response(status, body)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        response = self.server.respond(
            Request(self.command, url.path, query, self.headers, self._content())
        )
        if response and response.is_withheld:
            self.rfile.read()
        if response is None or response.is_withheld:
            self.close_connection = True
            return
        content, headers = response.body, response.headers
        if not isinstance(content, bytes):
            content = json.dumps(content).encode()
            headers = {"Content-Type": "application/json; charset=utf-8", **headers}
        self.send_response(response.status)
        # One request a connection, so that none outlives the server.
        for name, value in {
            **headers,
            "Content-Length": len(content),
            "Connection": "close",
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = _serve  # noqa: N815

    def _content(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline().strip() or b"0", 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def log_message(self, format, *args) -> None:
        """Requests go to the server's own log."""
