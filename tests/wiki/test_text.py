import re

import pyromark
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from wikigate.contract.yaml_text import read_yaml
from wikigate.wiki.frontmatter import to_yaml
from wikigate.wiki.layout import Layout, name_key, relative_link, slugify
from wikigate.wiki.markup import PARSER, escape, one_line, plain
from wikigate.wiki.page import Page

LAYOUT = Layout("wiki", "raw")
PIECES = [
    *"\\`*_[]()<>!#&|~$:=+-.@^ a1é",
    "http://a.b/c_d",
    "a@b.co",
    "www.x.y",
    "&amp;",
    "1. ",
    "---",
]
texts = (st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text()).map(one_line)


@settings(max_examples=1500)
@given(texts.filter(bool), st.sampled_from(["", "> - "]))
def test_any_text_is_written_as_one_claim_that_reads_the_same(text, prefix):
    line = f"{prefix}{escape(text)}[^s] [¶](../.evidence/s.txt#L2)"
    page = Page("wiki/entities/a.md", f"{line}\n\n[^s]: [S](s.md)\n", LAYOUT)
    assert [claim.text for claim in page.claims] == [text]
    assert [link.target for link in page.links] == ["../.evidence/s.txt#L2", "s.md"]
    tags = set(re.findall(r"<(\w+)", PARSER.html(line)))
    assert tags <= {"p", "a", "code", *(["blockquote", "ul", "li"] if prefix else [])}


@settings(max_examples=500)
@given(texts.filter(bool))
def test_any_text_is_one_heading_that_reads_the_same(text):
    page = Page("wiki/a.md", f"## {escape(text)}\n", LAYOUT)
    assert [heading.text for heading in page.headings] == [text] == [plain(escape(text))]
    assert pyromark.html(page.text).count("<h2>") == 1


@settings(max_examples=500)
@given(texts | st.sampled_from(["no", "1.10", "2026-01-01", "null", "a, b", "a: b", "a #b"]))
def test_any_text_survives_frontmatter(text):
    written = f"a: {to_yaml(text)}\nb: {to_yaml([text, {'c': text}])}"
    assert yaml.safe_load(written) == read_yaml(written) == {"a": text, "b": [text, {"c": text}]}


@given(st.text())
def test_any_title_gives_a_portable_file_name(title):
    slug = slugify(title)
    assert slug and len(slug.encode()) <= 85 and not re.search(r'[\x00-\x20/\\.:*?"<>|]', slug)


@given(texts.filter(lambda name: name.strip(".") and "/" not in name))
def test_any_file_name_is_linked_and_found_again(name):
    path = f"raw/{name}"
    assert LAYOUT.resolve("wiki/a/b.md", relative_link("wiki/a/b.md", path)) == path


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Café Süd", "cafe-sud"),
        ("北风货运", "北风货运"),
        ("C++", "c-plus-plus"),
        ("Index", "index-page"),
        ("CON", "con-page"),
        ("हिन्दी", "हिन्दी"),
    ],
)
def test_slugs(title, slug):
    assert slugify(title) == slug


def test_names_match_across_spellings_and_stay_apart_otherwise():
    assert name_key("The Café-Süd") == name_key("cafe sud")
    assert len(set(map(name_key, ["C", "C++", "C#", "GPT-4", "GPT-4o"]))) == 5
