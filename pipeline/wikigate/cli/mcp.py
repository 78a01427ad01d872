"""`mcp` and `skill`: the wiki for agents."""

from argparse import Namespace
from importlib.resources import files

from wikigate.api import Wiki
from wikigate.cli.output import Output


def run_mcp(options: Namespace, output: Output) -> int:
    from wikigate.mcp.server import reading_server

    wiki = Wiki.open(*options.wikis, start=options.folder)
    server = reading_server(wiki)
    if options.allow_propose:
        from wikigate.mcp.proposing import add_propose

        add_propose(server, wiki)
    server.run()
    return 0


def run_skill(options: Namespace, output: Output) -> int:
    text = files("wikigate").joinpath("skills/wikigate/SKILL.md").read_text("utf-8")
    output.result({"skill": text}, text.splitlines())
    return 0
