"""The publishing job against handovers that the planning job should never have written."""

import json
from base64 import b64decode, b64encode

import pytest

from tests.support.forge.scenes import DEPOT, FLEET, claim_in, land
from tests.support.team import NORTHWIND


def alter_handover(runner, alter):
    (file,) = runner.handover.iterdir()
    data = json.loads(file.read_text())
    alter(data)
    file.write_text(json.dumps(data))


def step(data):
    return data["branches"][0]["steps"][0]


def writing(path):
    return lambda data: step(data)["files"].update({path: b64encode(b"x").decode()})


def falsify(data):
    files = step(data)["files"]
    files[NORTHWIND] = b64encode(b64decode(files[NORTHWIND]).replace(b"40", b"400")).decode()


FAULTS = {
    "a workflow": writing(".github/workflows/x.yml"),
    "a source": writing("raw/new.md"),
    "a way out of the wiki": writing("wiki/../README.md"),
    "a script in the wiki": writing("wiki/run.sh"),
    "a false claim": falsify,
    "another branch": lambda data: data["branches"][0].update(name="../main"),
    "another name than the record's": lambda data: data["branches"][0].update(name="other"),
    "a person's name": lambda data: step(data).update(author="maintainer"),
    "a closing keyword": lambda data: step(data).update(verb="Fixes #1"),
    "an unknown base": lambda data: step(data).update(base="1" * 40),
    "no reading": lambda data: data.update(readings=[]),
}


def test_a_faulty_handover_is_refused(hosted, runner, fake, model):
    land(hosted, {"raw/fleet.md": FLEET})
    runner.plan()
    (file,) = runner.handover.iterdir()
    sound, pushes = file.read_text(), fake.pushes
    for name, fault in FAULTS.items():
        alter_handover(runner, fault)
        assert (runner.job("publish", code=None).code, fake.pushes) == (1, pushes), name
        file.write_text(sound)
    assert len(runner.job("publish").outputs["opened"]) == 1


@pytest.mark.parametrize("author", ["reviewer", "wikigate"])
def test_claims_change_only_when_a_reviewer_asked(hosted, runner, fake, model, author):
    land(hosted, {"raw/fleet.md": FLEET})
    runner.run()
    pull, head = fake.pulls[1], fake.pulls[1].head
    fake.comment(1, f"/wiki drop {claim_in(pull, 'Leeds')}")
    runner.plan()
    pull.comments.clear()
    alter_handover(runner, lambda data: step(data).update(author=author))
    assert "was not accepted" in runner.job("publish", code=1).summary
    assert pull.head == head


def test_planning_can_neither_reject_nor_answer_a_merge(hosted, runner, fake, model):
    land(hosted, {"raw/depot.md": DEPOT})
    runner.run()
    command = fake.comment(1, "/wiki merge")
    runner.plan()
    rejection = {"kind": "rejected", "change": fake.pulls[1].branch.removeprefix("wikigate/")}
    answers = {command.id: {"is_done": False, "text": "No."}}
    alter_handover(runner, lambda data: data.update(events=[rejection], answers=answers))
    runner.job("publish")
    assert fake.pulls[1].state == "merged"
