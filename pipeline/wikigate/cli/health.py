"""`metrics` and `eval`."""

from argparse import Namespace

from wikigate.cli.collecting import rare_collections
from wikigate.cli.common import connect, located
from wikigate.cli.output import Output
from wikigate.phrases import counted, listed
from wikigate.reading.opening.library import Address, open_wiki


@rare_collections()
def run_metrics(options: Namespace, output: Output) -> int:
    from wikigate.workflows.upkeep.health import metrics

    figures = metrics(open_wiki(options.wiki or ".", options.folder), options.pr)
    lines = [f"{figure.label:<27}{figure.shown:>13}  {figure.detail}" for figure in figures]
    output.result({"metrics": {figure.name: figure for figure in figures}}, lines)
    return 0


def run_eval(options: Namespace, output: Output) -> int:
    from wikigate.workflows.upkeep.evaluating import run_questions

    if options.change:
        # A pull request's number becomes its branch, which is fetched.
        connect(options)
    address = Address.parse(options.wiki or ".", options.folder)
    file = options.questions and located(options, options.questions)
    run = run_questions(address, options.change, options.against, file)
    lines = []
    for result in (result for result in run.results if result.missed):
        lines += [
            f"{'REGRESSED' if result.regressed and run.against else 'missed'}: {result.question}",
            f"  lacks {listed(result.missed)}",
            f"  finds {', '.join(result.found) or 'nothing'}",
        ]
    verdict = "There is no earlier commit to compare with, so any miss fails."
    if run.against:
        verdict = f"{counted(run.regressions, 'regression')} since {run.against[:10]}."
    lines.append(f"{run.passed:,} of {counted(len(run.results), 'question')} passed. {verdict}")
    output.result(run, lines)
    return int(bool(run.regressions))
