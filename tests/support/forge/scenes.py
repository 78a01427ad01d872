"""Sources and steps that the tests of the GitHub workflows share."""

import re

from tests.support.forge.state import BOT
from tests.support.team import Team

FLEET = "Northwind Freight owns 40 lorries.\n\nNorthwind Freight is based in Leeds.\n"
DEPOT = "Bergen Depot stores frozen fish.\n"


def land(team, files):
    """A person commits to the base branch on GitHub."""
    team.git("pull", "-q", "--ff-only", "origin", "main")
    team.commit(files)
    team.git("push", "-q", "origin", "main")


def clone(team, fake, name, *options):
    team.git("clone", "-q", *options, fake.clone_url, team.root.parent / name)
    return Team(team.root.parent / name)


def text_on(fake, branch, path):
    return fake.git.repo[fake.git.tip(branch)].tree[path].data.decode()


def reword(fake, branch, path, old, new):
    """A reviewer's commit, made on GitHub."""
    text = text_on(fake, branch, path)
    assert old in text
    return fake.commit(branch, {path: text.replace(old, new)})


def open_pulls(fake):
    return [pull for pull in fake.pulls.values() if pull.state == "open"]


def pull_for(fake, stem):
    """The newest pull request for the source with this name."""
    return [p for p in fake.pulls.values() if p.branch.startswith(f"wikigate/{stem}-")][-1]


def claim_in(pull, words):
    """The id that the review gives to the claim with these words."""
    return re.search(rf"^ *- .*{words}.* `(\w+)`", pull.body, re.MULTILINE)[1]


def replies_on(thread):
    return [comment.body for comment in thread.comments if comment.author == BOT]


def conflicts(fake, pull):
    return fake.git.merged_tree(fake.git.tip("main"), fake.git.tip(pull.branch)) is None


def gate_of(fake, pull):
    return fake.statuses[fake.git.tip(pull.branch)]["wikigate/gate"].state
