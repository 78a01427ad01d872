"""`promote`."""

from argparse import Namespace

from wikigate.cli.common import connect, located
from wikigate.cli.output import Output
from wikigate.cli.proposing import finish
from wikigate.errors import UsageError
from wikigate.workflows.proposing.promoting import answer_on_base, promote, read_answer


def run_promote(options: Namespace, output: Output) -> int:
    if bool(options.question) == bool(options.answer):
        raise UsageError("Give either a question, or --answer with the saved output of `ask`.")
    workspace, session = connect(options)
    if options.answer:
        answer = read_answer(located(options, options.answer))
    else:
        answer = answer_on_base(workspace, " ".join(options.question), options.model)
    result = promote(workspace, answer, options.title, options.dry_run)
    result.warnings += answer.warnings
    return finish(options, output, result, session)
