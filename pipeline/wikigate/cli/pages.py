"""`page`: the commands that reorganise."""

from argparse import Namespace

from wikigate.changes.reorganising.operation import Reorganisation
from wikigate.cli.common import connect
from wikigate.cli.output import Output
from wikigate.cli.proposing import finish
from wikigate.errors import UsageError
from wikigate.wiki.markup import one_line
from wikigate.workflows.proposing.reorganise import (
    find_page,
    find_statements,
    migration,
    reorganise,
)
from wikigate.workflows.standing.workspace import Workspace


def run_page(options: Namespace, output: Output) -> int:
    workspace, session = connect(options)
    result = reorganise(workspace, _operation(workspace, options), options.reason, options.dry_run)
    return finish(options, output, result, session)


def _operation(workspace: Workspace, options: Namespace) -> Reorganisation:
    given = vars(options)
    if options.action == "migrate":
        pairs = [text.partition("=") for text in options.types]
        if not all(old.strip() and new.strip() for old, _, new in pairs):
            raise UsageError("--type needs the form OLD=NEW, such as Entity=Organisation.")
        return migration(workspace, {old.strip(): new.strip() for old, _, new in pairs})
    page, title = find_page(workspace, options.page), one_line(given.get("title", ""))
    if "title" in given and not title:
        raise UsageError("TITLE is empty. Give the page a name.")
    claims = find_statements(workspace, page, given.get("claims", ()))
    is_split_by_title = options.action == "split" and not (claims or options.sections)
    return Reorganisation(
        action=options.action,
        page=page,
        other="" if given.get("other") is None else find_page(workspace, options.other),
        title=title,
        type=given.get("type", ""),
        sections=(title,) if is_split_by_title else given.get("sections", ()),
        claims=claims,
        relation=given.get("relation", "").lower().replace("-", "_"),
    )
