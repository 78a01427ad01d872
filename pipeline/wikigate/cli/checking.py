"""`check`."""

from argparse import Namespace

from wikigate.cli.annotations import annotate
from wikigate.cli.output import Output
from wikigate.finding import Finding, errors_in
from wikigate.phrases import counted
from wikigate.workflows.reviewing.checking import check


def run_check(options: Namespace, output: Output) -> int:
    return report_findings(check(options.folder, options.base, options.head), output)


def report_findings(findings: list[Finding], output: Output) -> int:
    annotate(findings)
    errors = len(errors_in(findings))
    tally = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}."
    output.result({"findings": findings}, [*map(str, findings), tally])
    return int(bool(errors))
