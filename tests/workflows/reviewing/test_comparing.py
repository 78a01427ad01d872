import pytest

from tests.support.team import NORTHWIND


@pytest.fixture
def opened(team, model):
    """Opens a change that gives the size of the fleet. Returns its branch and the claim's id."""

    def open_change(lorries):
        team.commit({f"raw/{lorries}.txt": f"Northwind Freight owns {lorries} lorries.\n"})
        (change,) = team.json("ingest")["changes"]
        claims = (claim for page in change["pages"] for claim in page["claims"])
        return change["branch"], next(claims)["id"]

    return open_change


def disputed(team):
    lines = team.read(NORTHWIND).splitlines()
    return [line[4:].partition("[^")[0] for line in lines if line.startswith("> - ")]


def test_prefer_settles_a_contradiction_that_landed_after_the_change_opened(team, opened):
    (first, _), (second, claim) = opened(41), opened(67)
    team.run("merge", first)
    team.run("prefer", second, claim)
    team.run("merge", second)
    assert disputed(team) == [
        "*Superseded:* Northwind Freight owns 41 lorries.",
        "Northwind Freight owns 67 lorries.",
    ]


def test_a_restored_claim_meets_what_landed_while_it_was_left_out(team, opened):
    (first, _), (second, claim) = opened(41), opened(67)
    team.run("drop", second, claim)
    team.run("merge", first)
    team.run("refresh")
    team.run("keep", second, claim)
    team.run("merge", second)
    assert len(disputed(team)) == 2


@pytest.mark.parametrize(("gone", "left"), [(41, 53), (53, 41)])
def test_a_claim_whose_rival_was_withdrawn_disputes_the_next(team, opened, gone, left):
    for lorries in (41, 53):
        team.run("merge", opened(lorries)[0])
    branch, _ = opened(67)
    team.ingest_and_merge({f"raw/{gone}.txt": None})
    team.run("merge", branch)
    assert disputed(team) == [f"Northwind Freight owns {n} lorries." for n in (left, 67)]


def test_a_correction_disputes_its_old_claim_once_another_source_upholds_that(team, opened):
    team.run("merge", opened(41)[0])
    team.commit({"raw/41.txt": "Northwind Freight owns 67 lorries.\n"})
    (correction,) = team.json("ingest")["changes"]
    team.ingest_and_merge({"raw/fleet.txt": "Northwind Freight owns 41 lorries."})
    team.run("merge", correction["branch"])
    assert disputed(team) == [f"Northwind Freight owns {n} lorries." for n in (41, 67)]
