import subprocess
import sys

import pytest

from tests.support.team import AGREEMENT, wikigate


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "wikigate", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


def test_help_loads_no_library():
    assert not modules_loaded_by("--help") & {"pydantic", "pygit2", "yaml", "jinja2", "openai"}


def test_an_offline_ingest_of_markdown_loads_no_converter_or_client(team):
    team.commit({"raw/a.md": AGREEMENT})
    loaded = modules_loaded_by("-C", team.root, "ingest", "--model", "offline")
    assert "pygit2" in loaded and not loaded & {"markitdown", "pypdfium2", "openai", "github3"}


def test_extract_prints_evidence_with_or_without_a_wiki(team, tmp_path):
    team.commit({"raw/a.md": AGREEMENT})
    blob = team.git("rev-parse", "main:raw/a.md").strip()
    inside = team.json("extract", "raw/a.md")
    assert inside["lines"][:2] == [f"@source raw/a.md {blob}", "# Freight agreement"]
    (tmp_path / "a.md").write_text(AGREEMENT)
    assert wikigate("extract", tmp_path / "a.md").out.splitlines()[1:] == inside["lines"][1:]


@pytest.mark.parametrize("before", [True, False])
def test_global_options_work_on_either_side_of_the_command(team, before):
    options = ["-C", team.root, "--output", "json"]
    assert (
        wikigate(*([*options, "status"] if before else ["status", *options])).json["sources"] == []
    )


def test_an_error_is_json_too_and_says_what_to_do(tmp_path):
    run = wikigate("-C", tmp_path, "status", "--output", "json", code=2)
    assert "wikigate init" in run.json["error"] and run.json["error"] in run.err


def test_a_file_name_cannot_steer_a_terminal_or_a_runner(team, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    team.commit({"raw/a\x1b[2J\n::error::b.md": AGREEMENT})
    out = team.run("status").out
    assert "\x1b" not in out and "\n::" not in out
