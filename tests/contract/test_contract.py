import json

import jsonschema
import pytest
import yaml

from tests.support.model import plan
from tests.support.team import AGREEMENT, page
from wikigate.changes.schemas import published_schemas
from wikigate.checks.lint.rules import RULES
from wikigate.contract.load import SCHEMA_FOLDER, default_contract, parse_contract
from wikigate.errors import UsageError

DEFAULT = (SCHEMA_FOLDER / "contract.yaml").read_text()


def test_the_shipped_contract_spells_out_the_defaults():
    assert parse_contract(DEFAULT.encode(), RULES) == default_contract()


@pytest.mark.parametrize(
    ("name", "text"), published_schemas().items(), ids=list(published_schemas())
)
def test_published_schemas_match_the_models(name, text):
    assert (SCHEMA_FOLDER / name).read_text() == text, "run `make schemas`"


def test_real_files_match_the_published_schemas(team):
    team.commit({"raw/a.md": AGREEMENT})
    change = team.apply(
        "raw/a.md", page("Halden Foods", (6, "Halden Foods makes chilled ready meals."))
    )
    files = {
        "contract": DEFAULT,
        "plan": (team.root.parent / "plan.json").read_text(),
        "record": team.read(change["record_path"], change["branch"]),
    }
    for name, text in files.items():
        jsonschema.validate(
            yaml.safe_load(text), json.loads(published_schemas()[f"{name}.schema.json"])
        )


def test_prompt_reply_schema_gate_and_agents_file_all_follow_the_contract(team, model):
    types = {
        "Paper": {"folder": "papers", "description": "One per paper.", "role": "summary"},
        "Firm": {
            "folder": "firms/uk",
            "description": "Trading firms.",
            "required": ["owner"],
            "defaults": {"owner": "nobody"},
        },
    }
    folders = {"sources": "in", "wiki": "docs/kb"}
    team.set_contract(
        page_types=types,
        folders=folders,
        tags=["haulage"],
        language="Scots",
        guidance="Be brief.",
        limits={"claims": 7},
    )
    team.run("init")
    team.commit({"in/a.md": AGREEMENT})
    meals = (6, "Halden Foods makes chilled ready meals.")
    model.queued["plan"].append(
        plan(page("Halden Foods", meals, type="Firm", tags=["haulage", "food"]))
    )
    (change,) = team.json("ingest")["changes"]

    (request,) = model.asked("plan")
    for text in (request.text, team.read("AGENTS.md")):
        assert all(
            word in text
            for word in ("Firm", "Trading firms.", "haulage", "Scots", "Be brief.", "7 claims")
        )
        assert "Entity" not in text
    shape = request.body["response_format"]["json_schema"]["schema"]["properties"]["pages"]["items"]
    assert shape["properties"]["type"]["enum"] == ["Firm"]
    assert shape["properties"]["tags"]["items"]["enum"] == ["haulage"]
    path = "docs/kb/firms/uk/halden-foods.md"
    assert "tags: [haulage]\n" in team.read(path, change["branch"])
    team.edit(change["branch"], path, "owner: nobody\n", "")
    assert "missing-field" in team.run("check", "main", change["branch"], code=1).out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  pages: 40", "  pages: many", "limits.pages: Input should be a valid integer"),
        ("  pages: 40", "  pagse: 40", "limits.pagse: unknown key; did you mean pages?"),
        ("  wiki: wiki", "  wiki: ../out", "folders.wiki: should be a folder inside"),
        ("  undo: [withdraw]", "  undo: [erase]", "operations.undo.0: Input should be 'create'"),
        (
            "lint: {}",
            "lint: {broken-lnk: off}",
            "lint.broken-lnk: unknown key; did you mean broken-link?",
        ),
        ("tags: []", "tags: one", "tags: should be a list"),
        ("tags: []", "version: 2", "not valid YAML: the key version is given twice"),
        ("tags: []", "tags: " + "[" * 100_000, "not valid YAML"),
        ("  claims: 200", "\tclaims: 200", "not valid YAML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_reported_by_key_and_line(old, new, message):
    line = DEFAULT.splitlines().index(old) + 1
    with pytest.raises(UsageError) as raised:
        parse_contract(DEFAULT.replace(old, new).encode(), RULES)
    assert str(raised.value).startswith(f"schema/contract.yaml:{line}: {message}")


@pytest.mark.parametrize(
    "data",
    [
        DEFAULT.encode("utf-8-sig"),
        DEFAULT.encode("utf-16"),
        DEFAULT.replace("\n", "\r\n").encode(),
        DEFAULT.replace("version: 1", 'Version: "1"').replace("page_types", "Page-Types").encode(),
        DEFAULT.replace("role: summary", "Role: Summary")
        .replace("[withdraw]", "[WITHDRAW]")
        .encode(),
        DEFAULT.replace("tags: []", "tags:").replace("wiki: wiki", "wiki: ./wiki/").encode(),
    ],
    ids=range(6),
)
def test_a_contract_as_people_save_it_means_the_same(data):
    assert parse_contract(data, RULES) == default_contract()


@pytest.mark.parametrize(
    ("text", "fix"),
    [("limits:\n\tpages: 4\n", "not tabs"), ("```yaml\nversion: 1\n```\n", "Markdown fence")],
)
def test_a_usual_cause_of_broken_yaml_is_named(text, fix):
    with pytest.raises(UsageError, match=fix):
        parse_contract(text.encode(), RULES)
