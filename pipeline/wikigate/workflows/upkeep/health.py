"""The health figures, with what git and the forge know. Neither is written to."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import PurePosixPath

import pygit2

from wikigate.changes.record import BRANCH_PREFIX, name_of
from wikigate.errors import UsageError
from wikigate.forges.git import Repository
from wikigate.reading.health.figures import Background, Figure, question_figures, wiki_figures
from wikigate.reading.health.inventory import Inventory
from wikigate.reading.health.question_log import read_questions
from wikigate.reading.opening.library import OpenWiki
from wikigate.workflows.standing.history import History
from wikigate.workflows.standing.viewing import workspace_of


def metrics(wiki: OpenWiki, asks_forge: bool = False) -> list[Figure]:
    inventory = Inventory(wiki)
    figures = wiki_figures(inventory, background_of(inventory, asks_forge))
    inventory.survey.save()
    return figures + question_figures(inventory, read_questions(wiki))


def background_of(inventory: Inventory, asks_forge: bool = False) -> Background | None:
    workspace = workspace_of(inventory.wiki)
    if workspace is None:
        if asks_forge:
            raise UsageError("--pr needs a clone of a wikigate repository. Run it in one.")
        return None
    if None in inventory.records.values():
        return Background(outdated_since=_outdated_since(workspace.repository, inventory))
    events = workspace.state.events()
    closed = {event.change for event in events if event.kind == "rejected"}
    closed |= {record.name for record in History(workspace).reverted}
    # The base branch may hold records that the files being measured lack.
    records = {*inventory.records, *workspace.snapshot.files(workspace.layout.records_folder)}
    not_declined = {name_of(PurePosixPath(path).stem) for path in records}
    not_declined |= {event.change for event in events if event.kind == "superseded"}
    background = Background(
        declined=closed - not_declined,
        outdated_since=_outdated_since(workspace.repository, inventory),
    )
    if asks_forge:
        return _with_pulls(background, workspace.repository, not_declined)
    has_forge = bool(workspace.repository.origin_url)
    return replace(background, caveat="Pull requests closed lately may be missing." * has_forge)


def _with_pulls(
    background: Background, repository: Repository, not_declined: Collection[str]
) -> Background:
    from wikigate.forges.github.address import find_address
    from wikigate.forges.github.api import GitHub
    from wikigate.workflows.github.session import is_change

    github = GitHub(find_address(repository.origin_url))
    names: dict[str, set[str]] = {"open": set(), "merged": set(), "closed": set()}
    for pull in filter(is_change, [*github.open_pulls(), *github.closed_pulls()]):
        names[pull.state].add(pull.branch.removeprefix(BRANCH_PREFIX))
    closed = names["closed"].difference(not_declined, names["merged"])
    declined = closed.union(background.declined) - names["open"]
    return replace(background, declined=declined, merged_elsewhere=names["merged"])


def _outdated_since(repository: Repository, inventory: Inventory) -> dict[str, datetime]:
    """When each source stopped being what its evidence was made from."""
    waiting = {path: inventory.survey.facts(path).source_blob for path in inventory.outdated}
    if not waiting:
        return {}
    walker = repository.git.walk(repository.resolve(inventory.wiki.commit or "HEAD"))
    walker.simplify_first_parent()
    found, later, sources_later = {}, datetime.now(UTC), None
    commit: pygit2.Commit
    for commit in walker:
        snapshot = repository.snapshot(commit.id)
        sources = snapshot.version(inventory.layout.sources)
        for path, blob in list(waiting.items()) if sources != sources_later else ():
            if snapshot.version(inventory.layout.source_of(path)) == blob:
                found[path] = later
                del waiting[path]
        if not waiting:
            break
        later, sources_later = datetime.fromtimestamp(commit.commit_time, UTC), sources
    return found
