"""Reading and deciding on changes, in this clone or on GitHub."""

from argparse import Namespace
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from wikigate.changes.report import Report
from wikigate.changes.review import for_terminal
from wikigate.cli.common import connect, next_command
from wikigate.cli.output import Output
from wikigate.cli.proposing import digest
from wikigate.planning.choice import Models
from wikigate.workflows.reviewing.amending import SETTLING_BY_HAND, amend
from wikigate.workflows.reviewing.deciding import find_change, merge, reject
from wikigate.workflows.reviewing.rebuilding import Rebuild
from wikigate.workflows.reviewing.refresh import refresh
from wikigate.workflows.standing.ledger import Ledger

if TYPE_CHECKING:
    from wikigate.workflows.github.publishing import Published
    from wikigate.workflows.github.session import Session


def _models(options: Namespace) -> Callable[[], Models]:
    return cache(lambda: Models.if_configured(options.model))


def _publish(session: "Session | None", output: Output) -> int:
    if session is None:
        return 0
    from wikigate.workflows.github.publishing import publish

    return _shown(publish(session), output)


def _shown(published: "Published", output: Output) -> int:
    for warning in published.warnings:
        output.warn(warning)
    for failure in published.failures:
        output.error(failure.message)
    return max((failure.exit_code for failure in published.failures), default=0)


def run_review(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    change = find_change(Ledger(workspace), options.change)
    report, where = Rebuild(workspace, change).preview(), ["--pr"] if session else []
    lines = [
        for_terminal(report, output.width, output.colour),
        "",
        f"Accept:  {next_command(options, 'merge', *where, change.branch)}",
        f"Decline: {next_command(options, 'reject', *where, change.branch)}",
        f"Amend:   {next_command(options, 'drop', *where, change.branch, 'ID')}",
        "         (or keep, prefer, revise)",
    ]
    output.result(report, lines[:-2] if change.record.operation else lines)
    return 0


def run_merge(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    change = find_change(Ledger(workspace), options.change)
    if session:
        from wikigate.workflows.github.deciding import merge_pull

        report = merge_pull(session, change, workspace.repository.person, _models(options))
    else:
        report = merge(workspace, change, _models(options))
    lines = [f"Merged {change.branch} into {workspace.base_name}: {digest(report)}."]
    lines += [f"  {page.state:<8} {page.path}" for page in report.pages]
    lines += [
        f"Sources disagree on {c.page}: {c.text}" for c in report.contradictions if not c.preferred
    ]
    output.result({"merged": change.branch, "change": report}, lines)
    return 0


def run_reject(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    change = find_change(Ledger(workspace), options.change, superseded_too=True)
    reject(workspace, change, workspace.repository.person, options.reason)
    lines = [
        f"Rejected {change.branch} (it was {str(change.tip)[:10]}).",
        "Its source is not proposed again until it changes, or you name it to `wikigate ingest`.",
    ][: 2 if change.record.sources else 1]
    code = _publish(session, output)
    output.result({"rejected": change.branch, "commit": str(change.tip)}, lines)
    return code


def run_amend(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    is_prefer, person = options.command == "prefer", workspace.repository.person
    change = find_change(Ledger(workspace), options.change, otherwise=SETTLING_BY_HAND * is_prefer)
    report = amend(
        workspace, change, options.command, " ".join(options.subject), person, _models(options)
    )
    code = _publish(session, output)
    lines = _choices(report) if is_prefer else []
    output.result(report, [*lines, f"{change.branch} now has {digest(report)}."])
    return code


def _choices(report: Report) -> list[str]:
    lines = (
        f"{'Holds' if side.id == claim.preferred else 'Superseded'} on {claim.page}: {side.text}"
        for claim in report.contradictions
        for side in sorted(claim.parties, key=lambda side: side.id != claim.preferred)
        if claim.preferred
    )
    return list(dict.fromkeys(lines))


def run_refresh(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    if session:
        from wikigate.workflows.github.refreshing import refresh_pulls

        results, published = refresh_pulls(session, _models(options))
        code = _shown(published, output)
    else:
        results, code = refresh(workspace, _models(options)), 0
    stuck = [result for result in results if result.outcome == "left alone"]
    lines = [f"{r.branch}: {r.outcome}" + f". {r.reason}" * bool(r.reason) for r in results]
    output.result({"changes": results}, lines or ["There are no open changes."])
    return code or int(bool(stuck))
