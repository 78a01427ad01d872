"""The options of `page` and `audit`."""

from argparse import ArgumentParser
from collections.abc import Callable


def add_upkeep_commands(
    command: Callable[..., ArgumentParser], add_options: Callable[..., None]
) -> None:
    audit = command("audit", "audit", "look for what has gone wrong in meaning", "--model")
    audit.add_argument("pages", nargs="*", metavar="PAGE", help="only these (default: all)")
    audit.add_argument("--budget", type=int, metavar="TOKENS", help="default: audit.tokens")
    audit.add_argument("--issue", action="store_true", help="keep one GitHub issue up to date")
    audit.add_argument("--pr", action="store_true", help="audit the base branch on GitHub")

    page = command("page", "pages", "propose merging, splitting, renaming or retiring pages")
    actions = page.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str) -> ArgumentParser:
        sub = actions.add_parser(name, help=summary, description=summary)
        if name != "migrate":
            sub.add_argument("page", metavar="PAGE", help="a title, an alias or a path")
        sub.add_argument("--reason", default="", help="shown in the review")
        add_options(sub, "--pr", "--dry-run")
        return sub

    def repeated(sub: ArgumentParser, flag: str, key: str, what: str, summary: str) -> None:
        sub.add_argument(flag, dest=key, action="append", default=[], metavar=what, help=summary)

    sub = action("merge", "move all of PAGE into another page")
    sub.add_argument("other", metavar="INTO", help="the page that stays")
    sub = action("split", "move sections or claims to a new page")
    sub.add_argument("title", metavar="TITLE", help="the new page's title")
    repeated(sub, "--section", "sections", "HEADING", "a section to move (default: TITLE)")
    repeated(sub, "--claim", "claims", "WORDS", "a claim to move, by its id or some of its words")
    sub.add_argument("--type", default="", help="the new page's type (default: PAGE's)")
    sub = action("rename", "give a page another title and file name")
    sub.add_argument("title", metavar="TITLE")
    sub = action("retire", "mark a page as deprecated, which takes it out of search")
    sub.add_argument("--successor", dest="other", metavar="PAGE", help="the page that takes over")
    sub = action("tidy", "fold repeated claims, and put the rest in order")
    repeated(sub, "--first", "sections", "HEADING", "a section to put first; repeat it in order")
    sub = action("link", "record a typed relation to another page")
    sub.add_argument("relation", metavar="RELATION", help="one of the contract's relations")
    sub.add_argument("other", metavar="OTHER")
    sub = action("migrate", "follow a contract that renamed a type or a folder")
    repeated(sub, "--type", "types", "OLD=NEW", "a rename that the contracts do not make plain")
