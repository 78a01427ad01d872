"""`eval`: the question set on a wiki or an open change, beside an earlier state of that wiki."""

from dataclasses import dataclass
from pathlib import Path

import pygit2

from wikigate.errors import UsageError
from wikigate.reading.health.evaluation import QUESTIONS_PATH, Result, evaluate, read_question_set
from wikigate.reading.opening.library import Address, OpenWiki, open_wiki
from wikigate.workflows.standing.viewing import open_change, workspace_of


@dataclass(frozen=True)
class Evaluation:
    """`against` is the commit that was compared with, and is empty if there was none."""

    against: str
    passed: int
    regressions: int
    results: list[Result]


def run_questions(
    address: Address,
    change: str | None = None,
    against: str | None = None,
    file: Path | None = None,
) -> Evaluation:
    wiki = open_wiki(address)
    data = wiki.snapshot.read(QUESTIONS_PATH)
    if file is not None:
        data = file.read_bytes() if file.is_file() else None
    if data is None:
        raise UsageError(
            f"There is no {file or QUESTIONS_PATH}. Write one like this:\n"
            "questions:\n"
            "  - question: How much notice does Northwind need?\n"
            "    source: raw/agreement.md\n"
            "    pages: [Northwind Freight]"
        )
    questions = read_question_set(data, str(file or QUESTIONS_PATH))
    if change:
        wiki, found = open_change(wiki, change)
        against = against or str(found.fork)
    against = against or _earlier_commit(wiki)
    before = None
    if against:
        before = open_wiki(Address(address.name, address.location, against, address.folder))
    results = evaluate(questions, wiki.catalog, before.catalog if before else None)
    return Evaluation(
        before.commit if before else "",
        sum(not result.missed for result in results),
        sum(bool(result.regressed) for result in results),
        results,
    )


def _earlier_commit(wiki: OpenWiki) -> str | None:
    """Where this work left the base branch. On that branch, with no edits, the commit before."""
    workspace = workspace_of(wiki)
    if workspace is None:
        return None
    repository, layout = workspace.repository, wiki.layout
    head = repository.resolve(wiki.commit or "HEAD")
    fork = repository.fork_point(workspace.base, head)
    edits = () if wiki.commit else repository.git.status()
    if fork != head or any(map(layout.is_markdown, edits)):
        return str(fork)
    parents = repository.git[head].peel(pygit2.Commit).parent_ids
    return str(parents[0]) if parents and parents[0] in repository.git else None
