import shutil
import subprocess

from tests.support.team import AGREEMENT, MEMO, NORTHWIND, Team, wikigate


def test_init_twice_changes_nothing(team):
    assert team.json("init")["written"] == []
    team.assert_sound()


def test_init_overwrites_nothing_and_commits_only_its_own_files(tmp_path):
    team = Team(tmp_path)
    subprocess.run(["git", "init", "-qb", "trunk", tmp_path], check=True)
    mine = {
        "AGENTS.md": "Ours.",
        "wiki/index.md": "# Ours\n",
        "wiki/a.md": "---\ntype: Note\n---\n",
    }
    team.commit({**mine, "raw/old.md": MEMO, ".gitattributes": "*.png binary"})
    team.write({"staged.txt": "x"})
    team.git("add", "staged.txt")
    team.run("init")
    assert all(team.read(path).startswith(text) for path, text in mine.items())
    assert team.read(".gitattributes").startswith("*.png binary\nwiki/.evidence/**")
    assert team.git("status", "--porcelain") == "A  staged.txt\n"
    assert team.states() == {"raw/old.md": "baseline"}


def test_the_main_job_works_without_a_git_identity(tmp_path):
    subprocess.run(["git", "config", "--global", "--remove-section", "user"], check=True)
    team = Team.start(tmp_path / "wiki")
    team.write({"raw/a.md": AGREEMENT})
    team.run("ingest", "--model", "offline", "raw")
    team.run("merge")
    team.assert_sound()


def test_add_copies_only_what_is_new_or_changed(team, tmp_path):
    outside = Team(tmp_path / "docs")
    outside.write({"a.md": AGREEMENT, "sub/b.md": MEMO, ".DS_Store": "x"})
    assert team.json("add", outside.root)["added"] == ["raw/docs/a.md", "raw/docs/sub/b.md"]
    outside.write({"a.md": MEMO})
    again = team.json("add", outside.root)
    assert (again["updated"], again["unchanged"]) == (["raw/docs/a.md"], ["raw/docs/sub/b.md"])


def test_add_replaces_neither_a_namesake_nor_an_edit(team, tmp_path):
    Team(tmp_path).write({"one/notes.md": "One.", "two/notes.md": "Two."})
    team.run("add", tmp_path / "one/notes.md")
    assert team.json("add", tmp_path / "two/notes.md")["added"] == ["raw/two/notes.md"]
    team.write({"raw/notes.md": "Edited here."})
    team.run("add", tmp_path / "one/notes.md")
    assert team.read("raw/notes.md") == "Edited here."


def test_the_demo_ends_on_a_contradiction_and_its_commands_work(tmp_path):
    out = wikigate("demo", tmp_path / "demo").out
    assert "CONTRADICTIONS" in out and "No model was used" in out
    command = next(line.split() for line in out.splitlines() if " merge " in line and "-C" in line)
    wikigate(*command[1:])
    demo = Team(tmp_path / "demo")
    assert "Sources disagree" in demo.read(NORTHWIND)
    assert "[p. 2](../.evidence/depot-inspection.pdf.txt#L" in "".join(demo.pages().values())
    demo.assert_sound()
    assert "is in use" in wikigate("demo", tmp_path / "demo", code=1).err


def test_the_demo_uses_the_configured_model(tmp_path, model):
    assert wikigate("demo", tmp_path / "demo", "--output", "json").json["model"] == "scripted"
    assert len(model.asked("plan")) == 3


def test_add_never_replaces_a_committed_namesake(team, tmp_path):
    team.commit({"raw/notes.md": "Ours."})
    Team(tmp_path).write({"other/notes.md": "Theirs."})
    assert team.json("add", tmp_path / "other/notes.md")["added"] == ["raw/other/notes.md"]


def test_init_on_a_copy_without_git_keeps_its_sources_and_ignored_files(team, model, tmp_path):
    team.ingest_and_merge({"raw/a.md": AGREEMENT})
    copy = Team(
        shutil.copytree(
            team.root, tmp_path / "copy", ignore=shutil.ignore_patterns(".git", "schema")
        )
    )
    copy.write({".gitignore": ".env\n", "wiki/.env": "private"})
    copy.run("init")
    assert copy.states() == {"raw/a.md": "ingested"} and ".env" not in copy.git("ls-files")


def test_init_in_a_subfolder_means_the_wiki_around_it(team):
    assert wikigate("init", team.root / "wiki", "--output", "json").json["written"] == []


def test_a_name_that_is_not_utf8_is_reported_and_stops_nothing(team, model):
    team.commit({"raw/caf\udce9.md": MEMO, "raw/a.md": AGREEMENT})
    result = team.json("ingest")
    assert len(result["changes"]) == 1 and "not UTF-8" in result["warnings"][0]
