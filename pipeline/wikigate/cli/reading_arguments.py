"""The options of the commands that use a wiki."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from wikigate.wiki.standing import TRUST_TIERS


def add_reading_commands(command: Callable[..., ArgumentParser]) -> None:
    read = command("read", "reading", "list the pages, or print a page or a source's lines")
    read.add_argument("name", nargs="*", metavar="NAME", help="a path or title; #L3-L9 for lines")
    read.add_argument("--quotes", action="store_true", help="show the lines behind each claim")
    search = command("search", "reading", "find the best pages for some words")
    search.add_argument("query", nargs="+", metavar="QUERY")
    search.add_argument("--limit", type=int, default=10, metavar="N", help="default: 10")
    search.add_argument("--evidence", action="store_true", help="search the sources too")
    ask = command("ask", "reading", "answer a question from the wiki alone", "--model")
    ask.add_argument("question", nargs="+", metavar="QUESTION")
    ask.add_argument("--not-found", metavar="SENTENCE", help="what to say when there is no answer")

    summary = "propose an answer as a page of its own"
    promote = command("promote", "promoting", summary, "--model", "--pr", "--dry-run")
    promote.add_argument("question", nargs="*", metavar="QUESTION")
    promote.add_argument("--answer", type=Path, metavar="FILE", help="saved JSON output of `ask`")
    promote.add_argument("--title", default="", help="the page's title (default: the question)")
    mcp = command("mcp", "mcp", "serve the wiki to agents over stdio")
    mcp.add_argument("--allow-propose", action="store_true", help="let agents open changes")
    command("skill", "mcp", "print the skill that teaches an agent these commands")

    for sub in (read, search):
        sub.add_argument("--type", action="append", default=[], help="only pages of this type")
        sub.add_argument("--tag", action="append", default=[], help="only pages with this tag")
        sub.add_argument("--trust", choices=TRUST_TIERS, type=str.lower, help="the lowest tier")
    for sub in (search, ask):
        sub.add_argument("--semantic", action="store_true", help="rank by meaning too")
    for sub in (read, search, ask, mcp):
        sub.add_argument(
            "--wiki",
            dest="wikis",
            action="append",
            default=[],
            metavar="[NAME=]LOCATION[#REF[:FOLDER]]",
            help="a folder or git URL; repeat it for several (default: this repository)",
        )
