"""`audit`."""

from argparse import Namespace

from wikigate.changes.review import audit_for_terminal
from wikigate.cli.common import connect
from wikigate.cli.output import Output
from wikigate.errors import ServiceError, UsageError
from wikigate.planning.choice import Models
from wikigate.workflows.audit.run import audit, budget
from wikigate.workflows.proposing.reorganise import find_page


def run_audit(options: Namespace, output: Output) -> int:
    if options.budget is not None and options.budget < 1:
        raise UsageError("--budget must be a number of tokens above zero, such as 20000.")
    if options.issue and options.pages:
        raise UsageError("The issue is about the whole wiki. Leave out PAGE, or --issue.")
    model = Models.chosen(options.model).judge
    options.pr = options.pr or options.issue
    workspace, session = connect(options)
    paths = [find_page(workspace, name) for name in options.pages]
    result = audit(workspace, model, budget(workspace.contract, options.budget), paths)
    url = ""
    if session and options.issue:
        from wikigate.workflows.audit.issue import update_audit_issue

        url = update_audit_issue(session, result)
    if result.failure:
        output.error(result.failure)
    lines = [
        audit_for_terminal(result, output.width, output.colour),
        *[f"Issue: {url}"] * bool(url),
    ]
    output.result({**result.model_dump(mode="json"), "issue": url}, lines)
    return ServiceError.exit_code if result.failure else 0
