"""The manual names all that there is, names nothing else, and its links lead somewhere."""

import re
import shlex
from argparse import ArgumentError, _SubParsersAction
from itertools import takewhile
from urllib.parse import unquote

import pytest

from tests.support import manual
from wikigate.checks.lint.rules import RULES
from wikigate.cli.arguments import parser
from wikigate.contract.model import Contract
from wikigate.wiki.layout import Layout
from wikigate.wiki.page import Page
from wikigate.wiki.references import anchors

SETTING = re.compile(r"\bWIKIGATE_[A-Z]+(?:_[A-Z]+)*\b")
NUMBERS = ("N", "TOKENS", "PORT")
# The changelog speaks of earlier releases too.
PAGES = [name for name in manual.PAGES if name != "CHANGELOG.md"]


def commands(level, above=()):
    """The words and the parser of the program, of each command, and of each subcommand."""
    yield above, level
    for action in level._actions:
        for name, below in action.choices.items() if isinstance(action, _SubParsersAction) else ():
            yield from commands(below, (*above, name))


def code_in(name):
    page = manual.read(name)
    return [*page.inline_code, *(shlex.join(c) for block in page.blocks for c in block.commands)]


def is_shown(words):
    """In code, as whole words."""
    pattern = re.compile(rf"(?<![\w.-]){re.escape(words)}(?![\w-])")
    return any(pattern.search(code) for name in PAGES for code in code_in(name))


def settings_in(*patterns):
    files = (file for pattern in patterns for file in manual.ROOT.glob(pattern))
    return {name for file in files for name in SETTING.findall(file.read_text(encoding="utf-8"))}


@pytest.fixture(scope="module")
def lenient():
    """The real parser, except that prose may name a command without its arguments."""

    def refuse(message):
        if not re.search("are required|is required|expected (one|at least one) arg", message):
            raise ArgumentError(None, message)
        raise SystemExit(0)

    root = parser()
    for _, level in commands(root):
        level.error, level.allow_abbrev = refuse, False
        for action in level._actions:
            action.required = False
    return root


@pytest.mark.parametrize("name", PAGES)
def test_every_command_that_is_named_parses(lenient, name):
    for code in code_in(name):
        if found := re.match(r"(?:\S+ .*-- )?wikigate (?!COMMAND)([a-z-].*)", code):
            words = shlex.split(re.sub(r"[\[\]]", "", found[1]))
            words = takewhile(lambda word: word not in (">", "|", "&&"), words)
            try:
                lenient.parse_args([("1" if word in NUMBERS else word) for word in words])
            except SystemExit as stop:
                assert stop.code == 0, code
            except ArgumentError as mistake:
                pytest.fail(f"{code}: {mistake}")


def test_every_command_and_option_is_documented():
    missing = []
    for words, level in commands(parser()):
        is_named = not words or is_shown(words[-1])
        missing += [] if is_named else [" ".join(words)]
        missing += [
            " ".join([*words, action.option_strings[-1]])
            for action in level._actions
            if action.option_strings and not any(map(is_shown, action.option_strings))
        ]
    assert missing == []


def test_every_option_that_is_named_exists():
    known = {flag for _, level in commands(parser()) for flag in level._option_string_actions}
    for_benchmarks = "".join(
        file.read_text("utf-8") for file in manual.ROOT.glob("benchmarks/*.py")
    )
    named = (
        (name, found[0])
        for name in PAGES
        for code in manual.read(name).inline_code
        if (found := re.match(r"--[a-z][\w-]*", code))
    )
    assert [(n, f) for n, f in named if f not in known and f'"{f}"' not in for_benchmarks] == []


def test_the_settings_that_are_documented_are_those_that_exist():
    documented = settings_in(*PAGES)
    assert settings_in("pipeline/**/*.py") - documented == set()
    used = settings_in("pipeline/**/*.py", "tests/**/*.py", "benchmarks/*.py", "action.yml")
    assert documented - used - settings_in("pipeline/**/*.j2") == set()


def test_every_key_of_the_contract_and_every_lint_rule_is_documented():
    shown = " ".join(manual.read("docs/contract.md").inline_code)
    assert [key for key in Contract.model_fields if key not in shown] == []
    assert [rule for rule in RULES if not is_shown(rule)] == []


@pytest.mark.parametrize("name", manual.PAGES)
def test_links_and_anchors_resolve(name):
    broken = []
    for link in (link for link in manual.read(name).links if "://" not in link):
        path, _, anchor = map(unquote, link.partition("#"))
        target = (manual.ROOT / name).parent / path if path else manual.ROOT / name
        if not target.exists():
            broken.append(link)
        elif anchor and target.suffix == ".md":
            page = Page(path, target.read_text(encoding="utf-8"), Layout("", ""))
            broken += [] if anchor in anchors(page) else [link]
    assert broken == []


def test_the_readme_leads_to_every_page():
    pages = {name for name in PAGES if name.startswith("docs/")}
    assert pages - {link.partition("#")[0] for link in manual.read("README.md").links} == set()
