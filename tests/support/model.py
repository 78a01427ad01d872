"""An OpenAI-compatible endpoint on loopback. It shows plumbing and cost, never quality."""

import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler

from tests.support.loopback import LoopbackServer

KEY = "scripted-key-0123456789"


@dataclass
class Reply:
    """A reply with a fault. `body` replaces the whole completion, and status 0 hangs up."""

    content: str | None = None
    finish_reason: str = "stop"
    refusal: str | None = None
    status: int = 200
    body: object = None
    prompt_tokens: int | None = None
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    body: dict
    headers: dict = field(repr=False)

    @property
    def kind(self):
        if "input" in self.body:
            return "embeddings"
        return self.body["response_format"]["json_schema"]["name"]

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def lines(self):
        found = re.findall(r"^\[(\d+)\] (.*)$", self.body["messages"][1]["content"], re.MULTILINE)
        return {int(number): text for number, text in found}


def plan(*pages, summary=(), questions=()):
    points = [{"lines": [line], "text": text} for line, text in summary]
    about = {"title": "", "description": "", "claims": points}
    return {"summary": about, "pages": list(pages), "questions": list(questions)}


def faithful_plan(request):
    """Each sentence word for word, on the page of the name that it starts with."""
    pages = {}
    for number, text in request.lines.items():
        if name := re.match(r"[A-Z][\w-]+(?: [A-Z][\w-]+)*", text):
            pages.setdefault(name[0], []).append({"lines": [number], "text": text, "section": ""})
    return plan(*({"title": t, "type": "Entity", "claims": claims} for t, claims in pages.items()))


def verdicts(*support, findings=()):
    return {"support": dict(enumerate(support, 1)), "findings": list(findings)}


def agreeable_verdicts(request):
    return verdicts(*["full"] * len(re.findall(r"^Claim \d+ ", request.text, re.MULTILINE)))


class ScriptedModel:
    """Answers from `queued[kind]` while that lasts, then from `default[kind]`.

    An answer is JSON data, a Reply, or a function from the Request to either.
    """

    def __init__(self):
        self.requests = []
        self.queued = {"plan": [], "verdicts": []}
        self.default = {"plan": faithful_plan, "verdicts": agreeable_verdicts}
        self.on_request = lambda request: None
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                request = Request(body, dict(self.headers))
                reply = model._reply_to(request)
                status, answer = reply.status, _completion(request, reply)
                if not status:
                    return
                data = answer.encode() if isinstance(answer, str) else json.dumps(answer).encode()
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(data)))
                self.send_header("retry-after-ms", "1")
                for header in reply.headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *arguments):
                pass

        self._server = LoopbackServer(Handler)
        self.env = {
            "OPENAI_BASE_URL": f"{self._server.url}/v1",
            "OPENAI_API_KEY": KEY,
            "WIKIGATE_MODEL": "scripted",
        }

    def __enter__(self):
        self._server.__enter__()
        return self

    def __exit__(self, *exception):
        self._server.__exit__()

    def asked(self, kind):
        return [request for request in self.requests if request.kind == kind]

    def _reply_to(self, request):
        self.requests.append(request)
        self.on_request(request)
        queue = self.queued.get(request.kind)
        reply = queue.pop(0) if queue else self.default[request.kind]
        reply = reply(request) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(json.dumps(reply))


def _completion(request, reply):
    if reply.body is not None or reply.status != 200:
        return reply.body or {"error": {"message": "scripted failure"}}
    message = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
    read, written = reply.prompt_tokens or len(request.text) // 4, len(reply.content or "") // 4
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": request.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        },
    }
