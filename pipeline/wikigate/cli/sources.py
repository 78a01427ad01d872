"""`add` and `status`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

from wikigate.cli.common import connect, located, next_command
from wikigate.cli.output import Output
from wikigate.phrases import counted
from wikigate.workflows.proposing.add import add
from wikigate.workflows.standing.ledger import NEEDS_WORK, Ledger
from wikigate.workflows.standing.uncommitted import uncommitted_warnings
from wikigate.workflows.standing.workspace import Workspace

_SETTLED_SHOWN = 20


def run_add(options: Namespace, output: Output) -> int:
    workspace = Workspace.open(options.folder)
    result = add(workspace, [located(options, path) for path in options.paths])
    for message in result.refused:
        output.error(message)
    lines = [f"added    {path}" for path in result.added]
    lines += [f"updated  {path}" for path in result.updated]
    lines += [f"{counted(len(result.unchanged), 'file')} unchanged."] if result.unchanged else []
    if result.updated:
        lines.append(f"Next: commit them, then {next_command(options, 'ingest')}")
    elif result.added:
        named = result.added if len(result.added) < 4 else [workspace.layout.sources]
        lines.append(f"Next: {next_command(options, 'ingest', *named)}")
    output.result(result, lines)
    return int(bool(result.refused))


def run_status(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    ledger = Ledger(workspace)
    urls = {branch: pull.url for branch, pull in session.pulls.items()} if session else {}
    changes = [
        {
            "branch": change.branch,
            "sources": change.record.source_paths,
            "state": "superseded" if reason else "open",
            "detail": reason or urls.get(change.branch, ""),
        }
        for change, reason in [
            *((change, "") for change in ledger.changes.open),
            *ledger.changes.superseded,
        ]
    ]
    warnings = [
        *uncommitted_warnings(workspace),
        *ledger.misnamed,
        *ledger.changes.unreadable.values(),
    ]
    for warning in warnings:
        output.warn(warning)
    data = {
        "base": workspace.base_name,
        "sources": ledger.sources,
        "changes": changes,
        "warnings": warnings,
    }
    output.result(data, _status_lines(options, ledger, urls))
    return 0


def _status_lines(options: Namespace, ledger: Ledger, urls: dict[str, str]) -> Iterator[str]:
    totals = Counter(source.state for source in ledger.sources)
    tally = ", ".join(f"{number} {state}" for state, number in totals.items())
    yield (
        f"{counted(len(ledger.sources), 'source')} on {ledger.workspace.base_name}"
        + f": {tally}" * bool(tally)
    )
    for source in ledger.sources:
        if (
            source.state not in ("ingested", "baseline", "excluded")
            or totals[source.state] <= _SETTLED_SHOWN
        ):
            detail = f"from {source.detail}" if source.state == "moved" else source.detail
            yield f"  {source.state:<10} {source.path}" + f"  ({detail})" * bool(detail)
    yield counted(len(ledger.changes.open), "open change")
    for change in ledger.changes.open:
        operation = change.record.operation
        paths = [f"page {operation.action}"] if operation else change.record.source_paths
        sources = paths[0] if len(paths) == 1 else counted(len(paths), "source")
        yield f"  {change.branch}  {sources}  {urls.get(change.branch, '')}".rstrip()
    for change, reason in ledger.changes.superseded:
        yield f"  {change.branch} is superseded: {reason}"
    where = ["--pr"] if options.pr else []
    if ledger.changes.open:
        yield f"Next: {next_command(options, 'review', *where, ledger.changes.open[0].branch)}"
    elif any(state in NEEDS_WORK for state in totals):
        yield f"Next: {next_command(options, 'ingest', *where)}"
