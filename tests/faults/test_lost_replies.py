"""Calls that did their work, but whose reply never comes, or breaks off."""

import threading

import pytest

from tests.support.faults.scene import assert_clear
from tests.support.forge.scenes import FLEET
from tests.support.model import faithful_plan
from wikigate.forges.github import client, transport


@pytest.mark.parametrize("scene", ["publish"], indirect=True)
def test_each_kind_of_reply_breaks_off_and_each_kind_of_write_times_out(scene, monkeypatch):
    fake = scene.fake
    scene.rewind()
    for route in {request.route for request in fake.requests}:
        fake.cut_reply(route)
    assert_clear(scene.job(), 0)
    scene.assert_recovers()

    routes = {request.route for request in fake.writes} | {"git push"}
    assert {"POST /pulls", "POST /issues", "PUT /pulls/{pull_number}/merge"} < routes
    scene.rewind()
    monkeypatch.setattr(client, "READ_TIMEOUT", 1)
    monkeypatch.setattr(transport, "READ_TIMEOUT_MS", 2000)
    for route in routes:
        fake.withhold_reply(route)
    assert_clear(scene.job(), 0)
    assert {request.route for request in fake.requests if request.response.is_withheld} == routes
    scene.assert_recovers()


def test_a_model_that_answers_too_late_is_asked_again(team, model, monkeypatch):
    asked_again = threading.Event()

    def late(request):
        asked_again.wait(60)
        return faithful_plan(request)

    def in_time(request):
        asked_again.set()
        return faithful_plan(request)

    monkeypatch.setenv("WIKIGATE_TIMEOUT", "1")
    model.queued["plan"] += [late, in_time]
    team.ingest_and_merge({"raw/fleet.md": FLEET})
    assert asked_again.is_set()
    assert team.read("wiki/log.md").count("Fleet]") == 1
