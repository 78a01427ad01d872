"""`action`: the entry point of the GitHub Action, with its job summary and outputs."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from wikigate.changes.review import audit_for_terminal, for_terminal
from wikigate.cli.annotations import announce
from wikigate.cli.checking import report_findings
from wikigate.cli.output import Output
from wikigate.cli.proposing import digest
from wikigate.errors import ServiceError, WikigateError
from wikigate.phrases import counted
from wikigate.settings import setting
from wikigate.settings.credentials import concealed
from wikigate.workflows.audit.issue import update_audit_issue
from wikigate.workflows.audit.scheduled import audit_and_hand_over, handed_audit
from wikigate.workflows.github.action.clone import empty_clone
from wikigate.workflows.github.action.gating import check_pull
from wikigate.workflows.github.action.inputs import Inputs, handover_folder
from wikigate.workflows.github.action.stages import Outcome, Run
from wikigate.workflows.github.session import Session, as_text

# GitHub discards a summary of more than 1 MiB.
_SUMMARY_BYTES = 900_000


def run_action(options: Namespace, output: Output) -> int:
    try:
        with empty_clone(options.folder) as folder:
            if options.stage == "check":
                return _check(folder, output)
            if options.stage == "audit":
                return _audit(folder, output)
            if options.stage == "publish" and (found := handed_audit(handover_folder())):
                url = update_audit_issue(Session(folder), found)
                _summarise("publish", [f"- The audit's issue: {url or 'none is needed'}"])
                return 0
            return _work(folder, options.stage, output)
    except WikigateError as error:
        announce("error", str(error), title="wikigate")
        _summarise(options.stage, [f"- **Failed:** {as_text(str(error))}"])
        raise


def _check(folder: Path, output: Output) -> int:
    findings = check_pull(folder)
    _summarise(
        "check", [f"- {as_text(str(found))}" for found in findings] or ["Every check passed."]
    )
    return report_findings(findings, output)


def _audit(folder: Path, output: Output) -> int:
    found = audit_and_hand_over(Session(folder).workspace, handover_folder())
    text = audit_for_terminal(found, 100, False)
    _summarise("audit", [textwrap.indent(text, "    ")])
    output.result(found, [text])
    return ServiceError.exit_code if found.failure else 0


def _work(folder: Path, stage: str, output: Output) -> int:
    inputs = Inputs.from_environment()
    run = Run(Session(folder), inputs)
    {"all": run.all, "plan": run.plan, "publish": run.publish}[stage]()
    outcome = run.outcome
    for warning in dict.fromkeys(outcome.warnings):
        announce("warning", warning, title="wikigate")
    for failure in outcome.failures:
        announce("error", failure.message, title="wikigate")
    idle = ["There was nothing to do."]
    reviews = [for_terminal(report, 100, False) for report in outcome.changes if inputs.dry_run]
    listed = [f"- {line}" for line in _lines(outcome, as_text)] or idle
    _summarise(stage, [*listed, *(f"\nDry run:\n\n{textwrap.indent(r, '    ')}" for r in reviews)])
    outputs = {
        "opened": json.dumps([*outcome.opened.values()]),
        "merged": json.dumps([*outcome.merged.values()]),
        "failures": len(outcome.failures),
    }
    _append(
        "GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()).encode()
    )
    output.result(outcome, [*reviews, *(list(_lines(outcome, str)) or idle)])
    return outcome.exit_code


def _lines(outcome: Outcome, text: Callable[[str], str]) -> Iterator[str]:
    yield from (f"Failed: {text(failure.message)}" for failure in outcome.failures)
    yield from (f"Note: {text(warning)}" for warning in dict.fromkeys(outcome.warnings))
    yield from (f"Merged {url}" for url in outcome.merged.values())
    yield from (f"Opened {url}" for url in outcome.opened.values())
    for report in outcome.changes:
        yield f"Planned {text(report.branch)}: {digest(report)}"
    for result in (result for result in outcome.refreshed if result.outcome != "current"):
        yield text(f"{result.branch}: {result.outcome}. {result.reason}".strip())
    if outcome.commands_answered:
        yield f"Answered {counted(outcome.commands_answered, 'command')}"


def _summarise(stage: str, lines: Iterable[str]) -> None:
    text = "\n".join([f"### wikigate {stage}", "", *lines, ""])
    data = concealed(text).encode("utf-8", "replace")
    if len(data) > _SUMMARY_BYTES:
        data = data[:_SUMMARY_BYTES].rpartition(b"\n")[0] + b"\n\nThe rest is in the log.\n"
    _append("GITHUB_STEP_SUMMARY", data)


def _append(variable: str, data: bytes) -> None:
    if path := setting(variable):
        with Path(path).open("ab") as file:
            file.write(data)
