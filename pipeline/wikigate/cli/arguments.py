"""Every command and option. Nothing heavy is imported here, so that `--help` is instant."""

from argparse import SUPPRESS, ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path

from wikigate.cli.reading_arguments import add_reading_commands
from wikigate.cli.upkeep_arguments import add_upkeep_commands
from wikigate.version import __version__

_EPILOG = """\
first steps:
  wikigate demo                      see it work on sample documents
  wikigate init                      start a wiki here
  wikigate ingest some/report.pdf    propose a change from any file

settings: WIKIGATE_MODEL, OPENAI_API_KEY, OPENAI_BASE_URL, GITHUB_TOKEN
exit codes: 0 done, 1 refused or errors found, 2 usage or settings, 3 a service failed"""

_SHARED_OPTIONS = {
    "change": ("a branch, a source's path or a pull request's number", {"metavar": "CHANGE"}),
    "--model": ("a model's name, or `offline` (default: WIKIGATE_MODEL)", {"metavar": "NAME"}),
    "--pr": ("work on GitHub, with pull requests", {"action": "store_true"}),
    "--dry-run": ("show the change without making a branch", {"action": "store_true"}),
}


def _add_global_options(target: ArgumentParser) -> None:
    """Accepted before or after the command."""
    target.add_argument("-C", dest="folder", metavar="DIR", default=SUPPRESS, help="the repository")
    target.add_argument("--output", choices=["text", "json"], type=str.lower, default=SUPPRESS)


def _add_options(target: ArgumentParser, *shared: str) -> None:
    for option in shared:
        explanation, settings = _SHARED_OPTIONS[option.removesuffix("?")]
        optional = {"nargs": "?"} if option.endswith("?") else {}
        target.add_argument(option.removesuffix("?"), help=explanation, **settings, **optional)  # type: ignore[arg-type]
    _add_global_options(target)


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="wikigate",
        description="Turns documents into checked, reviewable changes to a Markdown wiki.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
    )
    root.add_argument("--version", action="version", version=f"wikigate {__version__}")
    _add_global_options(root)
    commands = root.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, code: str, summary: str, *shared: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        module, _, function = code.partition(".")
        sub.set_defaults(module=module, function=function or name)
        _add_options(sub, *shared)
        return sub

    sub = command("demo", "setup", "see a whole ingest on sample documents", "--model")
    sub.add_argument("target", nargs="?", type=Path, metavar="DIR", help="a new folder")
    sub = command("init", "setup", "start a wiki, or take on an existing one")
    sub.add_argument(
        "--action", metavar="OWNER/REPO@REF", help="add workflows that use this Action"
    )
    sub.add_argument(
        "--owner", action="append", default=[], metavar="@NAME", help="who owns the contract"
    )
    sub.add_argument("target", nargs="?", type=Path, default=Path(), metavar="DIR")
    sub = command("add", "sources", "copy files or folders into the sources folder")
    sub.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    sub = command("extract", "extract", "print a file as the lines that claims can cite")
    sub.add_argument("file", type=Path, metavar="FILE")
    sub.add_argument("-n", "--numbers", action="store_true", help="number the lines")
    command("status", "sources", "show each source's state, and the open changes", "--pr")

    proposing = "--pr", "--dry-run"
    sub = command(
        "ingest", "proposing", "propose a change per pending source", "--model", *proposing
    )
    sub.add_argument(
        "paths", nargs="*", type=Path, metavar="FILE", help="files or folders, anywhere"
    )
    sub.add_argument("--batch", action="store_true", help="put many sources in one change")
    sub.add_argument("--retry", action="store_true", help="also take sources that kept failing")
    sub = command("apply", "proposing", "propose a change from a plan you wrote", *proposing)
    sub.add_argument("plan", type=Path, metavar="PLAN", help="a YAML or JSON file")
    command("undo", "proposing", "propose withdrawing a merged change", "change", *proposing)

    command(
        "review", "reviewing", "show a change's claims beside their evidence", "change?", "--pr"
    )
    command("merge", "reviewing", "accept a change", "change?", "--pr", "--model")
    sub = command("reject", "reviewing", "decline a change", "change?", "--pr")
    sub.add_argument("--reason", default="", help="shown by `status`")
    for name, summary, what in (
        ("drop", "take claims out of a change", "ID"),
        ("keep", "restore claims that were left out", "ID"),
        ("prefer", "settle a contradiction for one claim", "ID"),
        ("revise", "have the model rework a change", "INSTRUCTION"),
    ):
        sub = command(name, "reviewing.amend", summary, "change", "--pr", "--model")
        sub.add_argument("subject", nargs="+", metavar=what)
    command("refresh", "reviewing", "bring the open changes up to date", "--pr", "--model")

    sub = command("check", "checking", "run the gate on what HEAD adds to BASE")
    sub.add_argument("base", metavar="BASE")
    sub.add_argument("head", metavar="HEAD")
    sub = command("lint", "lint", "check a wiki's structure and citations")
    for flag, explanation in (
        ("--fix", "repair what is mechanical"),
        ("--all", "list every finding, however many there are"),
        ("--okf", "apply every rule, whatever the kind of wiki or its contract"),
        ("--sarif", "print SARIF 2.1.0"),
    ):
        sub.add_argument(flag, action="store_true", help=explanation)
    sub.add_argument("--rule", action="append", default=[], metavar="ID", help="only this rule")
    sub.add_argument("target", nargs="?", type=Path, default=Path(), metavar="DIR")

    one_wiki = {"metavar": "LOCATION", "help": "a folder or git URL (default: this repository)"}
    sub = command("metrics", "health", "show the wiki's health figures", "--pr")
    sub.add_argument("--wiki", **one_wiki)  # type: ignore[arg-type]
    sub = command("eval", "health", "run the wiki's question set", "change?", "--pr")
    sub.add_argument("--wiki", **one_wiki)  # type: ignore[arg-type]
    sub.add_argument("--against", metavar="REF", help="the earlier commit to compare with")
    sub.add_argument("--questions", type=Path, metavar="FILE", help="another question set")
    sub = command("site", "site", "build a static site of the wiki or a change", "change?", "--pr")
    sub.add_argument("--wiki", **one_wiki)  # type: ignore[arg-type]
    sub.add_argument("--out", type=Path, metavar="DIR", help="where to write (default: _site)")
    sub.add_argument("--title", default="", help="the site's name (default: the folder's)")
    sub.add_argument("--serve", action="store_true", help="preview on loopback, writing nothing")
    sub.add_argument("--port", type=int, default=0, help="for --serve (default: a free one)")
    command("doctor", "doctor", "check the model, the token and GitHub's settings", "--model")
    sub = command("action", "action", "run a stage of the GitHub Action")
    stages = ["all", "plan", "publish", "check", "audit"]
    sub.add_argument("stage", nargs="?", choices=stages, default="all")
    add_reading_commands(command)
    add_upkeep_commands(command, _add_options)
    return root
