"""The gate on a pull request. Its commits are fetched as data, and never checked out."""

import json
from pathlib import Path

from wikigate.errors import UsageError
from wikigate.finding import Finding
from wikigate.forges.git import REMOTE, Repository
from wikigate.forges.github import transport
from wikigate.forges.github.address import find_address
from wikigate.settings import setting
from wikigate.workflows.reviewing.checking import check


def check_pull(folder: Path) -> list[Finding]:
    event = setting("GITHUB_EVENT_PATH")
    pull = json.loads(Path(event).read_bytes()).get("pull_request") if event else None
    if not pull:
        raise UsageError("The stage check needs a pull request. Run it `on: pull_request`.")
    repository = Repository(folder)
    address, base = find_address(repository.origin_url), pull["base"]["ref"]
    transport.fetch(repository.git, address, [base], pull=int(pull["number"]))
    return check(folder, REMOTE + base, pull["head"]["sha"])
