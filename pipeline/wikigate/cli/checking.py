"""`check` and `lint`."""

from argparse import Namespace

from wikigate.cli.common import located
from wikigate.cli.output import Output
from wikigate.finding import Finding, errors_in
from wikigate.phrases import counted
from wikigate.workflows.checking import check, lint_folder


def run_check(options: Namespace, output: Output) -> int:
    return _report(check(options.folder, options.base, options.head), output)


def run_lint(options: Namespace, output: Output) -> int:
    return _report(lint_folder(located(options, options.target)), output)


def _report(findings: list[Finding], output: Output) -> int:
    errors = len(errors_in(findings))
    tally = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}."
    output.result({"findings": findings}, [*map(str, findings), tally])
    return int(bool(errors))
