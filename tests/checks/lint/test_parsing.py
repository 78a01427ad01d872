"""Each fast path against the slow one that it stands in for, and lint against any text."""

import os
import random
import tarfile
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.support.wikis import BIRCH, INDEX, LOG, rules, sound_wiki
from wikigate.checks.lint.caching.findings import lint_place
from wikigate.checks.lint.content import may_hold_secrets
from wikigate.checks.lint.place import locate
from wikigate.contract.plain_yaml import read_plain
from wikigate.contract.yaml_text import read_yaml
from wikigate.sources.secrets import find_secrets
from wikigate.wiki.layout import Layout
from wikigate.wiki.page import Page
from wikigate.workflows.upkeep.fixing import fix

ROUNDS = int(os.environ.get("WIKIGATE_TEST_FUZZ", "1"))
YAML_LINES = [
    *["a: ", "b: ", "c: ", "d:", "e:"] * 3, "- ", "- a: ", "  - ", "  - a: ", "  a: ", "  b:",
    "    b: ", "    - ", " a: ", "", "a:",
]  # fmt: skip
YAML_WORDS = [
    *"xy1 ,:[]{}'\"#&*!|>%@`-?~\\\t\r.(é\u2028\x85", "null", "x y", "[x, y]", "{a: x}",
    '"x"', "'y'",
    "[]", "{a: h:x, b: 1.0}", ": ", " #", "---", "[x", "{a: x", "y]", "y}", ", ",
]  # fmt: skip
MARKDOWN = [
    *["\n", "\n\n", "\n\n", "x", "x"] * 2, " ", "  ", "    ", "\t", "\r", "- ", "1. ",
    "> ", "# ", "## ",
    "```", "~~~", "`", "<!--", "-->", "<div>", "<pre>", "</pre>", "[a](b.md)", "[a]", "[a]: b", "|",
    "|-|", "---", "===", "[[", "]]", "[^a]", "[^a]: ", "^[", "]", "$$", "\\", "é", "#",
]  # fmt: skip
AWKWARD = [
    "\0", "\udcff", "\ufeff", "---\n", "type: ", "sources: ", "generated: ",
    "verified: ", "status: ",
    "stale_after: ", "tags: ", "[{id: [a], resource: {}}]", "{by: [], at: {}}", "0001-01-01\n",
    "## 2026-01-01\n", "* [a](birch.md) - b\n", "[a](%00%ff/../..#%ff)", "[[../..#|]]", "[[/]]",
    "[¶](../.evidence/terms.md.txt#L0-L9)", "^[a.md:9]", "<a href='", "x" * 300,
]  # fmt: skip


def texts(pieces, count, longest):
    chance = random.Random(0)
    for _ in range(count * ROUNDS):
        yield "".join(chance.choices(pieces, k=chance.randint(1, longest)))


def test_plain_yaml_agrees_with_the_library_whenever_it_answers():
    chance, answered = random.Random(0), 0
    for _ in range(20_000 * ROUNDS):
        text = "\n".join(
            start + "".join(chance.choices(YAML_WORDS, k=chance.choice([1, 2, 3])))
            if chance.random() < 0.4
            else start + "v" * start.endswith(" ")
            for start in chance.choices(YAML_LINES, k=chance.randint(1, 5))
        )
        if (plain := read_plain(text)) is not None:
            answered += 1
            assert plain == read_yaml(text), text
    assert answered > 1000


def test_thinning_a_page_moves_no_link_and_no_code():
    def structure(text):
        page = Page("a.md", text, Layout("", "raw"))
        return page.links, page.prose, page.writable_end

    samples = list(texts(MARKDOWN, 3000, 25))
    with patch("wikigate.wiki.structure._thinned", str):
        expected = list(map(structure, samples))
    for text, whole in zip(samples, expected, strict=True):
        assert structure(text) == whole, repr(text)


def test_a_page_is_taken_to_have_no_code_only_if_it_has_none():
    pages = (Page("a.md", text, Layout("", "raw")) for text in texts(MARKDOWN, 20_000, 8))
    plain = [page for page in pages if not page.may_hold_verbatim]
    assert len(plain) > 5000
    assert [page.text for page in plain if page._structure[0]] == []


def test_a_page_is_left_unparsed_only_if_it_links_to_no_file():
    skipped = 0
    for text in texts([*MARKDOWN, "[a](https://b.example)", "<ada@b.example>", "(", ")"], 3000, 12):
        page = Page("a.md", text, Layout("", "raw"))
        if page.links and not page.local_links:
            skipped += 1
            assert page.linked_paths == set(), repr(text)
    assert skipped > 100


def test_the_quick_screen_passes_every_secret():
    starts = [
        "sk-", "sk-ant-", "ghp_", "glpat-", "AKIA", "AIza", "ya29.", "xoxb-1", "hf_", "npm_", "SG.",
        "sk_live_", 'SecretAccessKey":\n  "', "aws_secret_access_key = ",
        "hooks.slack.com/services/T1/B1/", "-----BEGIN RSA PRIVATE KEY-----\n",
    ]  # fmt: skip
    samples = [
        f"{before}{start}{('A1B2C3D4E5' * 9)[:length]} more"
        for before in ("", "é", "x" * 50 + "=", "(")
        for start in starts
        for length in (10, 16, 24, 36, 40, 60)
    ]
    secret = list(filter(find_secrets, samples))
    assert len(secret) > 150
    assert [text for text in secret if not may_hold_secrets(text.encode())] == []
    assert not may_hold_secrets(b"A page with [a link](to/a-rather-long-file-name.md).")


def test_any_text_can_be_linted_and_fixed_once(tmp_path):
    wiki, samples = sound_wiki(tmp_path), texts(MARKDOWN + AWKWARD * 2, 240, 40)
    for _ in range(4 * ROUNDS):
        paths = [BIRCH, INDEX, LOG, *(f"wiki/entities/{number}.md" for number in range(57))]
        wiki.write(
            {
                path: ("---\n" * (number % 2) + next(samples)).encode("utf-8", "surrogateescape")
                for number, path in enumerate(paths)
            }
        )
        fix(tmp_path)
        assert fix(tmp_path) == []
        for finding in lint_place(locate(tmp_path)).findings:
            assert 1 <= finding.line <= (tmp_path / finding.path).read_bytes().count(b"\n") + 1


def test_a_page_of_two_megabytes_is_read_to_its_end(tmp_path):
    wiki = sound_wiki(tmp_path)
    wiki.write({BIRCH: wiki.read(BIRCH) + f"{'word ' * 100}\n\n" * 4000 + "[a](gone.md)"})
    assert rules(tmp_path) == {"page-length", "broken-link"}


def test_the_specifications_complete_samples_are_clean(tmp_path):
    if not (outside := os.environ.get("WIKIGATE_OUTSIDE_DATA")):
        pytest.skip("WIKIGATE_OUTSIDE_DATA is not set")
    with tarfile.open(Path(outside, "okf-samples.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    for name in ("ga4", "stackoverflow", "crypto_bitcoin"):
        assert rules(tmp_path / "okf-samples/bundles" / name) == set()
