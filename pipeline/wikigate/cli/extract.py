"""`extract`."""

from argparse import Namespace

from wikigate.cli.common import located
from wikigate.cli.output import Output
from wikigate.workflows.proposing.extracting import extract_file


def run_extract(options: Namespace, output: Output) -> int:
    evidence = extract_file(located(options, options.file))
    warnings = [*evidence.warnings, *(f"Redacted a secret ({kind})." for kind in evidence.secrets)]
    for warning in warnings:
        output.warn(warning)
    numbered = (f"{number}\t{line}" for number, line in enumerate(evidence.lines, 1))
    data = {"lines": evidence.lines, "warnings": warnings}
    output.result(data, numbered if options.numbers else evidence.lines)
    return 0
