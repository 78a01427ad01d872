import random
import socket
import subprocess
from dataclasses import replace

import pygit2
import pytest

from tests.support.forge import FakeGitHub
from wikigate.errors import ServiceError, UsageError
from wikigate.forges.github import transport
from wikigate.forges.github.address import find_address
from wikigate.forges.github.transport import fetch, push

ALL = ["main", "wikigate/*", "wikigate-state"]


@pytest.fixture
def repo(fake, tmp_path):
    repo = pygit2.init_repository(tmp_path / "clone")
    fetch(repo, fake.address, ALL)
    return repo


def tracked(repo):
    prefix = "refs/remotes/origin/"
    names = [name for name in repo.references if name.startswith(prefix)]
    return {name.removeprefix(prefix): str(repo.references[name].target) for name in names}


def child(repo, branch="main", content=b"new"):
    parent = repo[tracked(repo)[branch]]
    tree = repo.TreeBuilder(parent.tree)
    tree.insert("file", repo.create_blob(content), pygit2.enums.FileMode.BLOB)
    who = pygit2.Signature("Test", "test@example.com")
    return repo.create_commit(None, who, who, "Change", tree.write(), [parent.id])


def test_settings_lead_to_the_stand_in(fake, monkeypatch):
    for name, value in fake.env.items():
        monkeypatch.setenv(name, value)
    assert find_address(fake.clone_url) == find_address(None) == fake.address


def test_fetch_takes_and_prunes_only_the_named_branches(fake, repo):
    for branch in ("wikigate/a", "wikigate/b", "wikigate-state", "other", "kept"):
        fake.commit(branch, {"x": branch})
    fetch(repo, fake.address, [*ALL, "kept"])
    assert set(tracked(repo)) == {"main", "wikigate/a", "wikigate/b", "wikigate-state", "kept"}
    for branch in ("wikigate/a", "wikigate-state", "kept"):
        fake.delete_branch(branch)
    fetch(repo, fake.address, ALL)
    assert set(tracked(repo)) == {"main", "wikigate/b", "kept"}
    fetch(repo, fake.address, ["kept"])
    assert set(tracked(repo)) == {"main", "wikigate/b"}


def test_empty_repository_can_be_fetched_and_pushed_to(repo, tmp_path):
    with FakeGitHub() as empty:
        commit = child(repo)
        fetch(repo, empty.address, ALL)
        assert tracked(repo) == {}
        assert push(repo, empty.address, {"main": commit}) == {}
        assert empty.git.tip("main") == str(commit)


@pytest.mark.parametrize("moved_since", [False, True])
@pytest.mark.parametrize("checked_out", ["main", "side"])
def test_fetch_deepens_a_shallow_clone(fake, tmp_path, moved_since, checked_out):
    fork_point = fake.commit("main", {"a": "1"})
    change = fake.commit("wikigate/a", {"b": "1"})
    fake.commit("main", {"a": "2"})
    fake.commit("side", {"c": "1"})
    clone = ["git", "clone", "-q", "--depth=1", "-b", checked_out, fake.clone_url, tmp_path / "c"]
    subprocess.run(clone, check=True)
    repo = pygit2.Repository(tmp_path / "c")
    assert repo.is_shallow
    assert len(list(repo.walk(repo.head.target))) == 1
    if moved_since:
        fake.commit("main", {"a": "3"})
    fetch(repo, fake.address, ALL)
    assert not repo.is_shallow
    assert str(repo.merge_base(repo.head.target, change)) == fork_point
    assert str(repo.merge_base(tracked(repo)["main"], change)) == fork_point
    subprocess.run(["git", "-C", repo.workdir, "fsck", "--no-progress"], check=True)


def test_one_push_creates_moves_and_deletes(fake, repo):
    fake.commit("wikigate/old", {"x": "1"})
    fetch(repo, fake.address, ALL)
    large = child(repo, content=random.Random(0).randbytes(1_500_000))
    updates = {"main": large, "wikigate/new": large, "wikigate/old": None, "wikigate/none": None}
    assert push(repo, fake.address, updates) == {}
    assert fake.pushes == 1
    assert tracked(repo) == {"main": str(large), "wikigate/new": str(large)}
    assert [fake.git.tip(branch) for branch in updates] == [str(large), str(large), None, None]
    assert push(repo, fake.address, updates) == {}
    assert fake.pushes == 1


def test_refused_branches_do_not_stop_the_others(fake, repo):
    names = ("edited", "diverged", "raced", "deleted", "spared")
    for name in names:
        fake.commit(f"wikigate/{name}", {"x": name})
    fetch(repo, fake.address, ALL)
    before = tracked(repo)
    updates = {f"wikigate/{name}": child(repo, f"wikigate/{name}") for name in names}
    fine = child(repo)
    updates |= {"wikigate/diverged": fine, "wikigate/spared": None}
    updates |= {"wikigate/hooked": fine, "wikigate/fine": fine}
    theirs = {b: fake.commit(b, {"y": "1"}) for b in ("wikigate/edited", "wikigate/spared")}
    fake.delete_branch("wikigate/deleted")
    fake.reject_pushes("wikigate/hook*", "Signed commits only.")
    fake.before("git push", lambda: theirs.update(raced=fake.commit("wikigate/raced", {"y": "1"})))

    refused = push(repo, fake.address, updates)

    assert set(refused) == set(updates) - {"wikigate/fine"}
    assert "non-fast-forward" in refused["wikigate/edited"]
    assert "non-fast-forward" in refused["wikigate/diverged"]
    assert "Signed commits only." in refused["wikigate/hooked"]
    assert "raced" in refused["wikigate/raced"]
    assert "raced" not in refused["wikigate/hooked"]
    assert fake.git.tip("wikigate/raced") == theirs.pop("raced")
    assert {branch: fake.git.tip(branch) for branch in theirs} == theirs
    assert fake.git.tip("wikigate/deleted") is None
    assert fake.git.tip("wikigate/fine") == str(fine)
    assert tracked(repo) == before | {"wikigate/fine": str(fine)}
    assert fake.pushes == 1


def test_refused_push_leaves_the_tracking_ref_of_a_configured_origin(fake, repo):
    repo.remotes.create("origin", fake.git_url)
    fake.protect("main")
    before = tracked(repo)
    assert "Protected branch" in push(repo, fake.address, {"main": child(repo)})["main"]
    assert tracked(repo) == before


def test_git_command_can_push_a_chunked_body(fake, tmp_path):
    subprocess.run(["git", "clone", "-q", fake.clone_url, tmp_path / "c"], check=True)
    commit = child(pygit2.Repository(tmp_path / "c"), content=random.Random(0).randbytes(1_500_000))
    subprocess.run(["git", "-C", tmp_path / "c", "push", "origin", f"{commit}:main"], check=True)
    assert (fake.git.tip("main"), fake.pushes) == (str(commit), 1)
    assert fake.calls("git push")[-1].headers["Transfer-Encoding"] == "chunked"


def test_push_whose_answer_is_lost_counts_as_accepted(fake, repo):
    fake.drop_reply("git push")
    commit = child(repo)
    assert push(repo, fake.address, {"wikigate/a": commit}) == {}
    assert (fake.pushes, tracked(repo)["wikigate/a"]) == (1, str(commit))


def test_seventh_push_in_a_minute_waits(fake, repo, waits):
    commit = child(repo)
    for number in range(6):
        push(repo, fake.address, {f"wikigate/{number}": commit})
    assert waits == []
    push(repo, fake.address, {"wikigate/last": commit})
    assert waits == [60]


def test_local_origin(fake, repo):
    address = replace(fake.address, git_url=str(fake.bare))
    commit = child(repo)
    fake.commit("main", {"x": "1"})
    assert set(push(repo, address, {"main": commit, "wikigate/a": commit})) == {"main"}
    fetch(repo, address, ALL)
    assert tracked(repo) == {"main": fake.git.tip("main"), "wikigate/a": str(commit)}
    assert push(repo, address, {"wikigate/a": None}) == {}
    assert fake.git.tip("wikigate/a") is None
    with pytest.raises(UsageError, match="bare repository"):
        fetch(repo, replace(address, git_url=str(fake.bare / "missing")), ALL)


def test_token_problems_name_the_fix(fake, repo):
    with pytest.raises(UsageError, match="did not accept GITHUB_TOKEN") as raised:
        fetch(repo, replace(fake.address, token="expired-token"), ALL)
    assert "expired-token" not in str(raised.value)
    reader = replace(fake.address, token=fake.read_token)
    fetch(repo, reader, ALL)
    with pytest.raises(UsageError, match="contents: write"):
        push(repo, reader, {"wikigate/a": child(repo)})
    with pytest.raises(UsageError, match="repository exists"):
        fetch(repo, replace(reader, git_url=f"{fake.url}/acme/absent.git"), ALL)


def test_token_does_not_follow_a_rewritten_url(fake, repo):
    with FakeGitHub() as other:
        repo.config[f"url.{other.url.replace('127.0.0.1', 'localhost')}.insteadOf"] = fake.url
        with pytest.raises(UsageError, match="insteadOf"):
            fetch(repo, fake.address, ALL)
        assert {request.token for request in other.requests} == {""}


def test_branch_name_cannot_become_a_refspec(fake, repo):
    with pytest.raises(UsageError, match="not a valid branch name"):
        push(repo, fake.address, {"a:refs/heads/main": child(repo)})


def test_outage_is_retried_then_reported(fake, repo):
    tip = fake.commit("main", {"x": "1"})
    fake.fail("git refs", 503, times=2)
    fetch(repo, fake.address, ALL)
    assert tracked(repo)["main"] == tip
    fake.fail("git refs", 503, times=4)
    with pytest.raises(ServiceError, match="503"):
        fetch(repo, fake.address, ALL)


@pytest.mark.parametrize("listening", [False, True])
def test_dead_or_silent_server(fake, repo, monkeypatch, listening):
    monkeypatch.setattr(transport, "READ_TIMEOUT_MS", 30)
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listening:
            dead.listen()
        url = f"http://127.0.0.1:{dead.getsockname()[1]}"
        address = replace(fake.address, server_url=url, git_url=f"{url}/a/b.git")
        with pytest.raises(ServiceError, match="try again"):
            fetch(repo, address, ALL)


def test_https_goes_through_the_proxy(fake, repo, monkeypatch):
    monkeypatch.setattr(transport, "READ_TIMEOUT_MS", 30)
    address = replace(fake.address, git_url=fake.git_url.replace("http:", "https:"))
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxy.settimeout(5)
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        with pytest.raises(ServiceError):
            fetch(repo, address, ALL)
        with proxy.accept()[0] as connection:
            assert connection.recv(100).startswith(b"CONNECT 127.0.0.1:")
