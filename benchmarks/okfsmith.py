"""`okfsmith ingest` on the same wiki and source, with a model that files the same claims."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost import CLAIMS, SOURCE
from benchmarks.stopwatch import Spent, timed
from tests.support.model import Request, ScriptedModel


class _Model(ScriptedModel):
    def _reply_to(self, request: Request):
        request.body["response_format"] = {"json_schema": {"name": "plan"}}
        return super()._reply_to(request)


def _reply(request: Request) -> dict:
    if "concept critic" in request.text:
        return {"verdict": "pass", "issues": [], "fixed_concept": None}
    claims = [claim for line, claim in CLAIMS.items() if line in request.text]
    title, first = claims[0] if claims else ("Distribution review", "A review of distribution.")
    filed = [{"text": text, "page": 1} for _, text in claims]
    return {"type": "Entity", "title": title, "description": first, "claims": filed}


def okfsmith_ingest(program: Path, wiki: Path) -> Spent:
    with TemporaryDirectory() as name, _Model() as model:
        bundle, source = Path(name, "bundle"), Path(name, "review.md")
        shutil.copytree(wiki, bundle, ignore=shutil.ignore_patterns(".*"))
        source.write_text(SOURCE, encoding="utf-8")
        model.default["plan"] = _reply
        endpoint = ["--model", "scripted", "--api-base", model.env["OPENAI_BASE_URL"]]
        spent, _ = timed([program, "ingest", bundle, source, *endpoint], OKFSMITH_API_KEY="none")
        written = "".join(page.read_text(encoding="utf-8") for page in bundle.rglob("*.md"))
        assert any(text in written for _, text in CLAIMS.values()), "okfsmith filed nothing"
        return spent
