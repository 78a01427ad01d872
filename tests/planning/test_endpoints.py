"""The differences between compatible endpoints, each played by the scripted one."""

import json

import pytest

from tests.support.model import Reply, faithful_plan
from tests.support.team import AGREEMENT

PORTABLE_KEYWORDS = {
    "title",
    "type",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "enum",
}


@pytest.fixture(autouse=True)
def source(team):
    team.commit({"raw/a.md": AGREEMENT})


def schemas_in(schema, level=1):
    yield schema, level
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from schemas_in(inner, level + 1)


def test_requests_hold_only_what_every_endpoint_accepts(team, model):
    team.commit({"raw/a.md": "".join(f"Depot-1 holds {n + 100} pallets.\n\n" for n in range(150))})
    team.run("ingest")
    for request in model.requests:
        assert request.body.keys() == {"model", "messages", "response_format", "max_tokens"}
        shape = request.body["response_format"]["json_schema"]
        found = list(schemas_in(shape["schema"]))
        assert shape["strict"] and sum(len(s.get("properties", ())) for s, _ in found) <= 100
        for schema, level in found:
            assert schema.keys() <= PORTABLE_KEYWORDS
            if schema["type"] == "object":
                assert schema["required"] == list(schema["properties"]) and level <= 5
                assert schema["additionalProperties"] is False
        assert "in this shape:" in request.text


def test_the_prompt_opens_the_same_for_every_source(team, model):
    team.commit({"raw/b.md": "Selby Depot has 14 bays."})
    team.run("ingest")
    for kind in ("plan", "verdicts"):
        first, second = (request.body["messages"][0] for request in model.asked(kind))
        assert first == second


@pytest.mark.parametrize("frame", ["```json\n{}\n```", "<think>Let me see.</think>\n{}"])
def test_a_whole_reply_is_read_through_a_fence_or_thoughts(team, model, frame):
    model.default["plan"] = lambda r: Reply(frame.replace("{}", json.dumps(faithful_plan(r))))
    assert len(team.json("ingest")["changes"]) == 1 and len(model.requests) == 2


def test_options_and_another_judge_are_passed_on(team, model, monkeypatch):
    monkeypatch.setenv("WIKIGATE_JUDGE_MODEL", "strict-one")
    monkeypatch.setenv("WIKIGATE_MODEL_OPTIONS", '{"reasoning_effort": "low"}')
    team.run("ingest")
    sent = [(r.body["model"], r.body["reasoning_effort"]) for r in model.requests]
    assert sent == [("scripted", "low"), ("strict-one", "low")]


@pytest.mark.parametrize(
    "too_long",
    [
        Reply(
            status=400, body={"error": {"message": "This model's maximum context length is 4096"}}
        ),
        Reply(
            status=400, body=[{"error": {"message": "The input token count exceeds the maximum"}}]
        ),
        Reply(json.dumps({"pages": []}), prompt_tokens=100),
    ],
    ids=["vllm", "gemini", "ollama"],
)
def test_a_small_context_gets_smaller_questions_and_no_line_is_lost(team, model, too_long):
    model.default["plan"] = lambda r: too_long if len(r.lines) > 3 else faithful_plan(r)
    (change,) = team.json("ingest")["changes"]
    assert change["coverage"][0]["gaps"] == []


def test_a_local_server_needs_no_key(team, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "")
    assert len(team.json("ingest")["changes"]) == 1


@pytest.mark.parametrize(
    "capped",
    [
        Reply(status=400, body={"error": {"message": "Unsupported parameter: 'max_tokens'"}}),
        Reply("<think>Let me go through", finish_reason="length"),
    ],
    ids=["rejects the cap", "thinks past it"],
)
def test_a_reasoning_model_is_asked_again_without_the_output_cap(team, model, capped):
    model.default["plan"] = lambda r: capped if "max_tokens" in r.body else faithful_plan(r)
    assert len(team.json("ingest")["changes"]) == 1 and len(model.asked("plan")) == 2
