"""Writes the repository that later releases must open: `python -m tests.release.write`."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

import pygit2
import yaml

from tests.support.forge import FakeGitHub, skip_waiting
from tests.support.model import ScriptedModel, faithful_plan, plan
from tests.support.sources import pdf, text_at
from tests.support.team import Team, page, wikigate
from wikigate.version import __version__

OFFLINE = "--model", "offline"
GROWERS = "wiki/entities/quince-growers.md"
SHED = """\
---
type: Entity
title: Packing Shed
description: Where the fruit is graded.
owner: yard team  # ask before renaming
---

# Packing Shed

The key hangs by the kettle.
"""
CHARTER = """\
# Charter

This charter is dated 3 February 2025.

Quince Growers has 47 member farms.
Quince Growers pays its members within 21 days.
Quince Growers sells its fruit through Ember Market.
Ember Market opens on 4 days a week.
Ember Market was painted green last spring.
The treasurer has not been chosen.
"""
PRICES = """\
# Price list

Ember Market pays by the grade of the fruit.

| Grade | Price a crate |
|---|---|
| First | £14 |
| Second | £9 |
"""
BULLETIN = """\
# Bulletin

Quince Growers has 52 member farms.
Quince Growers pays its members within 33 days.
Quince Growers sells its fruit through Ember Market.
"""
SURVEY = pdf(
    text_at(70, 700, "Tarn Orchard has 812 pear trees on its north slope.")
    + text_at(70, 660, "Tarn Orchard draws its water from a spring."),
    text_at(70, 700, "Tarn Orchard harvested 96 tonnes of pears in 2024."),
)
ROTA = "Wren Mill presses cider on Mondays.\n\nWren Mill employs 6 people.\n"
QUESTIONS = """\
questions:
  - question: How many pear trees does Tarn Orchard have?
    source: raw/survey.pdf
    pages: [Tarn Orchard]
"""


def propose(team, *arguments):
    (change,) = team.json(*arguments)["changes"]
    return change


def land(team, *arguments):
    branch = propose(team, *arguments)["branch"]
    team.run("merge", branch)
    return branch


def take_in(team, files, *options):
    team.commit(files)
    return land(team, "ingest", *options)


def id_of(change, words):
    claims = [claim for one in change["pages"] for claim in one["claims"]] + change["left_out"]
    return next(claim["id"] for claim in claims if words in claim["text"])


def change_contract(team, note, change):
    contract = yaml.safe_load(team.read("schema/contract.yaml"))
    change(contract)
    contract["version"] += 1
    notes = f"{team.read('schema/CHANGELOG.md')}\n## Version {contract['version']}\n\n{note}\n"
    text = yaml.safe_dump(contract, sort_keys=False)
    team.commit({"schema/contract.yaml": text, "schema/CHANGELOG.md": notes})


def adopt(root):
    team = Team(root)
    team.write({"wiki/entities/packing-shed.md": SHED, "raw/minutes.txt": "The shed needs a roof."})
    wikigate("init", root)
    settings = {"prices": {"input": 2, "output": 8}, "audit": {"hub_links": 1}}
    change_contract(team, "Prices are known.", lambda contract: contract.update(settings))
    return team


def file_sources(team, model):
    def with_a_stretch(request):
        _, growers, market, _ = faithful_plan(request)["pages"]
        growers["claims"].append({"lines": [4], "text": "Quince Growers has 9 directors."})
        summary = [(4, "Quince Growers has 47 member farms.")]
        return plan(growers, market, summary=summary, questions=["Who will be the treasurer?"])

    def suspicions_confirmed(request):
        return {"answers": dict.fromkeys(re.findall(r"(?m)^Item (\d+)", request.text), "yes")}

    model.default["audit"] = suspicions_confirmed
    model.queued["plan"].append(with_a_stretch)
    team.commit({"raw/charter.md": CHARTER})
    change = propose(team, "ingest")
    team.run("keep", change["branch"], id_of(change, "9 directors"))
    team.run("drop", change["branch"], id_of(change, "painted green"))
    team.run("merge")

    team.commit({"raw/prices.md": PRICES})
    claim = 3, "Ember Market pays by the grade of the fruit.", {"excerpt": [4, 5, 6]}
    team.apply("raw/prices.md", page("Ember Market", claim))
    team.run("merge")
    take_in(team, {"raw/survey.pdf": SURVEY}, *OFFLINE)

    team.commit({GROWERS: team.read(GROWERS).replace("\n[^", "\nIt owns 3 vans.\n\n[^", 1)})
    team.commit({"raw/bulletin.md": BULLETIN, "schema/questions.yaml": QUESTIONS})
    change = propose(team, "ingest")
    team.run("revise", change["branch"], "Keep the figures exact.")
    team.run("prefer", change["branch"], id_of(change, "33 days"))
    team.run("merge")
    question = "How many pear trees does Tarn Orchard have, and when does Ember Market open?"
    land(team, "promote", question, "--title", "Orchard and market", *OFFLINE)


def change_sources(team):
    take_in(team, {"raw/rota.txt": ROTA})
    take_in(team, {"raw/rota.txt": ROTA.replace("6 people", "8 people")})
    take_in(team, {"raw/rota.txt": None, "raw/mill/rota.txt": team.read("raw/rota.txt")})
    take_in(team, {"raw/rumour.txt": "Heron Dairy plans to buy 2 orchards.\n"})
    take_in(team, {"raw/rumour.txt": None})
    land(team, "undo", take_in(team, {"raw/draft.txt": "Wren Mill might close in 2031.\n"}))
    take_in(team, {"raw/hasty.txt": "Wren Mill owes 73 crates.\n"})
    team.git("revert", "--no-edit", "-m", "1", "HEAD")


def reorganise(team):
    press = "The Old Press was built in 1911.", "The Old Press has 2 oak beams."
    team.commit({"raw/press.txt": "\n\n".join(press)})
    team.apply("raw/press.txt", page("Old Press", (3, press[1]), (2, press[0]), type="Concept"))
    team.run("merge")
    land(team, "page", "tidy", "Old Press")
    land(team, "page", "split", "Old Press", "Oak beams", "--claim", "2 oak beams")
    land(team, "page", "merge", "Old Press", "Wren Mill", "--reason", "One building.")
    land(team, "page", "rename", "Wren Mill", "Wren Cider Mill")
    land(team, "page", "link", "Oak beams", "follows", "Wren Cider Mill")
    land(team, "page", "retire", "Packing Shed")

    def move_concepts(contract):
        contract["page_types"]["Concept"]["folder"] = "topics"

    change_contract(team, "Concepts live in topics/.", move_concepts)
    land(team, "page", "migrate")


def set_aside(team, model):
    team.commit({"raw/advert.txt": "Ember Market is the finest in 3 counties.\n"})
    team.run("reject", propose(team, "ingest")["branch"], "--reason", "An advertisement.")
    team.commit({"raw/blank.txt": "Nothing to report this week.\n", "raw/torn.pdf": "%PDF-1.4\n"})
    with patch.dict(model.default, plan=plan()):
        for _ in range(3):
            team.run("ingest", code=None)
    team.commit({"raw/frost.txt": "Tarn Orchard lost 11 trees to frost.\n"})
    propose(team, "ingest")
    team.commit({"raw/frost.txt": None})
    team.run("refresh")


def open_pull_requests(team, fake):
    team.git("remote", "add", "origin", fake.clone_url)
    bees = "Tarn Orchard keeps 14 hives.\n\nTarn Orchard sells 63 jars of honey a month.\n"
    team.commit({"raw/bees.txt": bees, "raw/stalls.txt": "Ember Market has 38 stalls.\n"})
    team.commit({"raw/gossip.txt": "Tarn Orchard may be haunted by 2 owls.\n"})
    team.commit({"raw/leaflet.txt": "Ember Market welcomes 7 coaches a day.\n"})
    team.git("push", "-q", "origin", "main")
    team.run("ingest", "--pr", "raw/bees.txt", "raw/stalls.txt", "raw/gossip.txt")
    # As for a batch whose sources are too many for the description.
    with patch("wikigate.workflows.github.marker._MOST_CHARACTERS", 0):
        team.run("ingest", "--pr", "raw/leaflet.txt")
    pulls = {pull.branch.split("/")[1].partition("-")[0]: pull for pull in fake.pulls.values()}
    team.edit(pulls["bees"].branch, "wiki/entities/tarn-orchard.md", "14 hives", "**14** hives")
    team.git("push", "-q", "origin", pulls["bees"].branch)
    team.run("ingest", "--pr")
    # People close these, and no run has seen that yet.
    for pull in (pulls["gossip"], pulls["leaflet"]):
        fake.close(pull.number)
        fake.delete_branch(pull.branch)
    team.commit({"raw/pending.txt": "Wren Mill bottles 410 litres a week.\n"})
    team.git("push", "-q", "origin", "main")


def export(fake, folder):
    folder.mkdir(exist_ok=True)
    command = ["git", "-C", fake.bare, "fast-export", "--branches"]
    (folder / "repository.txt").write_bytes(subprocess.check_output(command))
    pulls = [
        {
            "branch": pull.branch,
            "title": pull.title,
            "author": pull.author,
            "state": pull.state,
            "labels": pull.labels,
            "body": pull.body.replace(fake.url, "https://github.example"),
        }
        for pull in fake.pulls.values()
    ]
    text = yaml.safe_dump(pulls, sort_keys=False, allow_unicode=True, width=1000)
    (folder / "pulls.yaml").write_text(text, encoding="utf-8")


def main():
    with (
        tempfile.TemporaryDirectory() as scratch,
        ScriptedModel() as model,
        FakeGitHub() as fake,
        skip_waiting(),
    ):
        Path(scratch, ".gitconfig").write_text("[user]\nname = Ada\nemail = ada@example.com\n")
        pygit2.settings.search_path[pygit2.enums.ConfigLevel.GLOBAL] = scratch
        settings = {"PATH": os.environ["PATH"], "HOME": scratch, "TZ": "UTC"}
        with patch.dict(os.environ, settings | model.env | fake.env, clear=True):
            team = adopt(Path(scratch, "wiki"))
            file_sources(team, model)
            change_sources(team)
            reorganise(team)
            set_aside(team, model)
            open_pull_requests(team, fake)
            export(fake, Path(__file__).with_name(__version__))


if __name__ == "__main__":
    main()
