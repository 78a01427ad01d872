"""Carries out a reorganisation on a draft."""

from collections.abc import Callable
from functools import partial

from wikigate.changes.draft import Draft
from wikigate.changes.reorganising.merging import merge
from wikigate.changes.reorganising.migrating import migrate
from wikigate.changes.reorganising.operation import Account, Reorganisation
from wikigate.changes.reorganising.relabelling import relate, rename, retire
from wikigate.changes.reorganising.splitting import split
from wikigate.changes.reorganising.tidying import tidy
from wikigate.changes.reorganising.workbench import Workbench
from wikigate.contract.model import PageAction
from wikigate.errors import RefusedError


def reorganise(draft: Draft, operation: Reorganisation, stamp: dict[str, str]) -> Account:
    if operation.action not in draft.contract.operations.page:
        raise RefusedError(
            f"The contract does not allow `page {operation.action}`. Add it to operations.page."
        )
    actions: dict[PageAction, Callable[[Workbench, Reorganisation], str]] = {
        "merge": merge,
        "split": partial(split, stamp=stamp),
        "rename": rename,
        "retire": retire,
        "tidy": tidy,
        "link": relate,
        "migrate": migrate,
    }
    bench = Workbench(draft)
    title = actions[operation.action](bench, operation)
    bench.repair_links()
    bench.enlist_new_pages()
    return Account(title, bench.steps)
