"""`ingest`, `apply` and `undo`: the commands that propose changes."""

from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikigate.changes.report import Report
from wikigate.cli.common import connect, located, next_command
from wikigate.cli.output import Output
from wikigate.phrases import counted, listed
from wikigate.workflows.proposing.apply_plan import apply_plan, read_plan
from wikigate.workflows.proposing.ingest import IngestOptions, ingest
from wikigate.workflows.proposing.result import Proposed
from wikigate.workflows.proposing.undo import undo

if TYPE_CHECKING:
    from wikigate.workflows.github.session import Session


def run_ingest(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    # A person who names files has decided to open them, whatever is open already.
    capacity = workspace.contract.limits.open_changes if session and not options.paths else None
    settings = IngestOptions(options.model, options.dry_run, options.batch, options.retry, capacity)
    result = ingest(workspace, [located(options, path) for path in options.paths], settings)
    return finish(options, output, result, session, everything=not options.paths)


def run_apply(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    plan = read_plan(located(options, options.plan), workspace.contract)
    return finish(options, output, apply_plan(workspace, plan, options.dry_run), session)


def run_undo(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    return finish(options, output, undo(workspace, options.change, options.dry_run), session)


def finish(
    options: Namespace,
    output: Output,
    result: Proposed,
    session: "Session | None",
    everything: bool = False,
) -> int:
    urls: dict[str, str] = {}
    if session and not options.dry_run:
        from wikigate.workflows.github.publishing import publish

        named = [r.branch for r in result.changes] + [
            s.detail for s in result.skipped if s.state == "open"
        ]
        published = publish(session, others="all") if everything else publish(session, named)
        urls = published.urls
        result.failures += published.failures
        result.warnings += published.warnings
    for warning in result.warnings:
        output.warn(warning)
    for failure in result.failures:
        output.error(failure.message)
    data = {**vars(result), "pull_requests": urls, "dry_run": options.dry_run}
    output.result(data, _lines(options, output, result, urls))
    return result.exit_code


def _lines(
    options: Namespace, output: Output, result: Proposed, urls: dict[str, str]
) -> Iterator[str]:
    for source in result.skipped:
        detail = urls.get(source.detail, source.detail)
        again = ". Name it to try again" if source.state in ("rejected", "failed") else ""
        yield f"{source.path}: {source.state}" + f" ({detail.rstrip('.')})" * bool(detail) + again
    for report in result.changes:
        if options.dry_run:
            from wikigate.changes.review import for_terminal

            yield for_terminal(report, output.width, output.colour) + "\n"
        else:
            yield f"{report.branch}: {digest(report)}" + f"\n  {urls.get(report.branch)}" * (
                report.branch in urls
            )
    if options.dry_run and result.changes:
        yield "This was a dry run: no branch was made."
    elif result.changes and not urls:
        yield f"Next: {next_command(options, 'review', result.changes[0].branch)}"
    elif not (result.changes or result.failures):
        yield "Nothing new to propose."


def digest(report: Report) -> str:
    if report.record.operation:
        return f"{report.title}, which changes {counted(len(report.pages), 'page')}"
    settled = sum(bool(claim.preferred) for claim in report.contradictions)
    still_cited = sum(withdrawal.still_cited for withdrawal in report.record.withdrawn)
    others = {
        "contradiction": len(report.contradictions) - settled,
        "settled contradiction": settled,
        "doubtful claim": len(report.doubtful),
        "withdrawal": len(report.record.withdrawn) - still_cited,
        "lost citation": still_cited,
        "omission": len(report.left_out) + len(report.omissions),
    }
    noted = listed([counted(number, noun) for noun, number in others.items() if number])
    summary = f"{counted(report.claim_count, 'claim')} on {counted(len(report.pages), 'page')}"
    return summary + f", with {noted}" * bool(noted)
