from concurrent.futures import ThreadPoolExecutor

from wikigate.forges.git import Repository
from wikigate.forges.state import Event, State


def test_workers_in_one_clone_lose_no_event_and_double_none(team):
    def reject(worker):
        state = State(Repository(team.root))
        for number in range(10):
            state.add(Event(kind="rejected", change=f"{worker}-{number}"))
            state.add(Event(kind="superseded", change=f"shared-{number}"))

    with ThreadPoolExecutor() as pool:
        list(pool.map(reject, "abc"))
    assert len(State(Repository(team.root)).events()) == 40
