"""`init` and `demo`."""

from argparse import Namespace
from itertools import count
from pathlib import Path

from wikigate.changes.review import for_terminal
from wikigate.cli.common import next_command
from wikigate.cli.output import Output
from wikigate.workflows.starting.demo import demo
from wikigate.workflows.starting.init import init


def run_init(options: Namespace, output: Output) -> int:
    options.folder /= options.target
    result = init(options.folder, options.action, options.owner)
    lines = [f"Nothing to do: {result.root} is set up."]
    if result.written:
        lines = [f"{'Wrote and committed' if result.committed else 'Wrote'}, in {result.root}:"]
        lines += [f"  {path}" for path in result.written]
    first = next_command(options, "ingest", "path/to/report.pdf")
    output.result(result, [*lines, *result.notes, f"Next: {first}"])
    return 0


def run_demo(options: Namespace, output: Output) -> int:
    names = (Path("demo-wiki" if number == 1 else f"demo-wiki-{number}") for number in count(1))
    options.folder /= options.target or next(n for n in names if not (options.folder / n).exists())
    result = demo(options.folder, options.model)
    lines = [""]
    for report in result.open:
        lines += [for_terminal(report, output.width, output.colour), ""]
    branch = result.open[0].branch
    lines += [
        f"Two sample sources are merged into {options.folder / 'wiki'}. The third waits for you:",
        f"  {next_command(options, 'merge', branch)}",
        f"  {next_command(options, 'reject', branch)}",
        "Then try a document of your own:",
        f"  {next_command(options, 'ingest', '--model', result.model, '/path/to/report.pdf')}",
    ]
    output.result(result, lines)
    return 0
