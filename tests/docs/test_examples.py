"""The manual's examples really run, in order, each page in a wiki of its own."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import manual
from tests.support.sources import pdf, text_at
from tests.support.team import page, wikigate
from wikigate.changes.plan import Plan
from wikigate.checks.lint.rules import RULES
from wikigate.contract.forms import read_form
from wikigate.contract.load import parse_contract
from wikigate.contract.model import Contract
from wikigate.reading.health.evaluation import read_question_set

# Whatever these do not match is run, and an unknown program fails the test.
NOT_RUN = {
    r"(pipx?|uv) |make ": "it installs, or runs these tests",
    r"(\S+=\S+ )*(\S*python -m benchmarks|\S*pytest )": "it is a benchmark or a test",
    r"(gh|claude|codex|ollama) ": "it is another product's command",
    r"export ": "the settings stay those of the scripted model and the stand-in forge",
    r".*://": "it names another host",
    r"wikigate .*--semantic": "it downloads a model",
    r"wikigate (mcp|site .*--serve)": "it runs until it is stopped",
}
SHELL_PROGRAMS = ("cat", "cp", "echo", "git", "ls", "mkdir")
QUESTION = "Which carriers serve Leeds, and what notice do they require?"
PLACEHOLDERS = {"OWNER/REPO@REF": "acme/wikigate@v1", "…": QUESTION}
SOURCES = {
    "raw/freight-agreement.md": page(
        "Northwind Freight",
        (2, "Northwind Freight is a carrier that serves Leeds."),
        (3, "Northwind Freight requires a notice period of 90 days."),
        aliases=["Northwind"],
    ),
    "raw/carriers.md": page(
        "Aire Haulage",
        (2, "Aire Haulage is a carrier that serves Leeds."),
        (3, "Aire Haulage requires a notice period of 14 days."),
    ),
    "raw/fleet.md": page("The carrier", (2, "The carrier owns 41 lorries.")),
}
MEMO = "# Renewal memo\n\nOur notice period with Northwind is 60 days, as of 12 November 2026.\n"
REPORT = (
    "The report recommends that Selby Depot replace its door seals.",
    "Selby Depot has 14 loading bays.",
)


def quoting_answer(request):
    lines = request.lines.items()
    return {"sentences": [{"text": text, "lines": [n]} for n, text in lines], "not_covered": []}


def calm_audit(request):
    return {"answers": dict.fromkeys(re.findall(r"(?m)^Item (\d+)", request.text), "no")}


@pytest.fixture
def wiki(hosted, model, monkeypatch):
    """The wiki that the manual speaks of, with a home folder and another wiki beside it."""
    model.default |= {"answer": quoting_answer, "audit": calm_audit}
    texts = {path: "\n\n".join(c["text"] for c in p["claims"]) for path, p in SOURCES.items()}
    hosted.commit(texts | {"raw/renewal-memo.md": MEMO, "raw/memo.md": MEMO + "\nSigned.\n"})
    for path, planned in SOURCES.items():
        hosted.run("merge", hosted.apply(path, planned)["branch"])
    hosted.git("push", "-q", "origin", "main")
    home = hosted.root.parent
    shutil.copytree(hosted.root / "wiki", home / "handbook")
    lines = (text_at(70, 700 - 40 * row, text) for row, text in enumerate(REPORT))
    (home / "report.pdf").write_bytes(pdf("".join(lines)))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(hosted.root)
    return hosted


def run(words):
    program, *arguments = (PLACEHOLDERS.get(word, os.path.expanduser(word)) for word in words)  # noqa: PTH111
    if program == "cd":
        os.chdir(*arguments)
    elif program == "wikigate" and arguments[-2:-1] == [">"]:
        Path(arguments[-1]).write_text(wikigate(*arguments[:-2]).out, encoding="utf-8")
    elif program == "wikigate":
        wikigate(*arguments)
    else:
        assert program in SHELL_PROGRAMS, "run this program, or say under NOT_RUN why not"
        subprocess.run([program, *arguments], check=True)


def runnable(name):
    commands = (words for block in manual.read(name).blocks for words in block.commands)
    return [w for w in commands if not any(re.match(rule, " ".join(w)) for rule in NOT_RUN)]


@pytest.mark.parametrize("name", list(filter(runnable, manual.PAGES)))
def test_the_commands_succeed(wiki, name):
    if name == "README.md":
        # Its reader has no wiki yet.
        os.chdir(wiki.root.parent)
    for words in runnable(name):
        print("$", shlex.join(words))
        run(words)


@pytest.mark.parametrize("name", manual.pages_with("python"))
def test_the_python_runs_and_gives_what_its_comments_say(wiki, name, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names = {"your_model": "test"}
    for block in (block for block in manual.read(name).blocks if block.language == "python"):
        code = re.sub(r"/?path/to/repository", wiki.root.as_posix(), block.text)
        # As in: check.status  # "unsupported"
        exec(re.sub(r"""(?m)^([\w.]+)  # (["(\[\d].*)$""", r"assert \1 == \2, \1", code), names)


def steps_in(workflow):
    jobs = workflow["jobs"].values() if "jobs" in workflow else [workflow]
    return [step for job in jobs for step in job["steps"]]


def check_workflow(workflow):
    action = yaml.safe_load((manual.ROOT / "action.yml").read_bytes())
    for step in steps_in(workflow):
        if step.get("uses", "").startswith("OWNER/"):
            assert step.get("with", {}).keys() <= action["inputs"].keys()
        elif step.get("run", "").startswith("wikigate "):
            run(shlex.split(step["run"]))


@pytest.mark.parametrize("name", manual.pages_with("yaml"))
def test_the_yaml_is_accepted(name, request):
    for block in (block for block in manual.read(name).blocks if block.language == "yaml"):
        keys = yaml.safe_load(block.text).keys()
        if "source" in keys:
            check_plan(request.getfixturevalue("wiki"), block.text)
        elif "questions" in keys:
            assert read_question_set(block.text.encode()).questions
        elif keys & {"jobs", "steps"}:
            request.getfixturevalue("wiki")
            check_workflow(yaml.safe_load(block.text))
        else:
            assert keys <= Contract.model_fields.keys(), "say here what kind of YAML this is"
            version = "" if "version" in keys else "version: 1\n"
            parse_contract((version + block.text).encode(), RULES)


def check_plan(team, text):
    claims = sum(len(planned.claims) for planned in read_form(Plan, text, "plan").pages)
    Path("plan.yaml").write_text(text, encoding="utf-8")
    (change,) = team.json("apply", "plan.yaml", "--dry-run")["changes"]
    assert change["left_out"] == []
    assert sum(len(written["claims"]) for written in change["pages"]) >= claims


@pytest.mark.parametrize("name", manual.pages_with("json"))
def test_the_json_is_well_formed(name):
    blocks = [block for block in manual.read(name).blocks if block.language == "json"]
    assert all(json.loads(block.text) for block in blocks)
