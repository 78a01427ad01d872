"""A long run makes many changes, and must not keep a list of the wiki's files for each."""

import gc

import pytest

from tests.support.team import AGREEMENT, MEMO
from wikigate.wiki.targets import Targets


def views_held():
    return sum(type(held) is Targets for held in gc.get_objects())


@pytest.fixture
def no_collections():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize(
    "command", [("ingest", "--model", "offline"), ("page", "rename", "Northwind Freight", "NWF")]
)
def test_a_finished_change_frees_its_view_of_the_wiki(team, no_collections, command):
    team.ingest_and_merge({"raw/agreement.md": AGREEMENT}, "--model", "offline")
    team.commit({"raw/memo.md": MEMO})
    before = views_held()
    assert team.json(*command)["changes"]
    assert views_held() == before
