import json
import posixpath
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.support.reading import note
from tests.support.site import HOSTILE, UNCITED, built, bundle, disputed_wiki, opened
from tests.support.team import NORTHWIND
from wikigate.reading.health.question_log import record_question
from wikigate.reading.opening.library import open_wiki

PAGE = "wiki/entities/northwind-freight.html"


def prose(tmp_path, markdown, **others):
    site = built(bundle(tmp_path, {"a.md": markdown, **others}))
    return opened(site, "wiki/a.html").css_first(".prose")


def test_a_change_is_shown_with_its_quotes_marks_and_backlinks(team):
    disputed_wiki(team)
    assert "Sources disagree" not in opened(built(team.root), PAGE).text()
    page = opened(built(team.root, "memo.md"), PAGE)
    badges = [badge.text() for badge in page.css(".badge")]
    assert badges == ["Entity", "Human-reviewed", "Sources disagree"]
    [new] = page.css(".claim.new")
    quote = page.css_first(new.css_first(".cite").attrs["href"])
    assert quote.css_first("blockquote").text().startswith("Northwind Freight requires 60 days'")
    assert quote.css_first("p").text() == "Renewal memo, line 3"
    assert "Freight agreement" in page.css_first("#backlinks").text()
    assert not page.css(".footnote-definition")


def test_only_cited_lines_are_published_and_every_link_leads_somewhere(team):
    disputed_wiki(team)
    evidence = "../.evidence/agreement.md.txt"
    (team.root / "wiki/whole.md").symlink_to("../raw/agreement.md")
    (team.root / "wiki/whole.png").symlink_to("../raw/agreement.md")
    (team.root / "wiki/.evidence/link.txt").symlink_to("../../raw/agreement.md")
    team.commit(
        {
            "raw/scan.png": UNCITED,
            "wiki/entities/nosy.md": f"[all]({evidence}) ![]({evidence}) ![](../../raw/scan.png)\n"
            "[raw](../../raw/agreement.md) ![](../whole.png) ![[whole.png]] ![[agreement]]\n\n"
            "All of it. [¶](../.evidence/link.txt#L1-L9)\n",
        }
    )
    for site in built(team.root), built(f"{team.root}#main"):
        assert not [path for path, data in site.items() if b"zanzibar" in data.lower()]
        assert not [path for path, data in site.items() if str(team.root).encode() in data]
        for file in (file for file in site if file.endswith(".html")):
            for node in opened(site, file).css("[href], [src]"):
                target = unquote((node.attrs.get("href") or node.attrs["src"]).partition("#")[0])
                path = posixpath.normpath(posixpath.join(posixpath.dirname(file), target))
                assert not target or path in site


def test_claims_that_no_longer_hold_are_marked(team):
    disputed_wiki(team)
    text = team.read(NORTHWIND).replace("98.5%", "50%").replace("#L3)", "#L99)")
    team.write({NORTHWIND: text, "raw/agreement.md": "# Rewritten\n"})
    site = built(team.root)
    page = opened(site, PAGE)
    assert [note.text() for note in page.css(".evidence p[class]")] == [
        "The cited lines are missing.",
        "The source has changed or gone since it was quoted.",
        "The cited lines do not support the claim as it is worded.",
    ]
    assert "Unsupported claim" in opened(site, "health.html").css_first(".listing").text()


def test_the_health_page_counts_claims_by_the_day_of_their_source(team):
    disputed_wiki(team)
    claims = sum(text.count(".evidence/") for text in team.pages().values())
    day = next((team.root / "wiki/.changes").iterdir()).name[:10]
    rows = opened(built(team.root), "health.html").css("tr")
    assert f"{day}{claims}" in [row.text() for row in rows]


def test_lists_tell_pages_apart_and_leave_out_placeholders(tmp_path):
    files = {
        "index.md": "# Home",
        "a.md": note("Text.", title="Oak", description="What the sources say about Oak."),
        "b.md": note("[a](a.md) [c](c.md)", title="Ash", type="Entity"),
        "c.md": note("[a](a.md)", title="Ash", type="Document", resource="../raw/ash.pdf"),
    }
    site = built(bundle(tmp_path, files))
    page = opened(site, "wiki/a.html")
    assert [link.text() for link in page.css("#backlinks a")] == ["Ash (Entity)", "Ash (Document)"]
    assert "sources say" not in page.text()
    assert opened(site, "index.html").css_first(".listing").text().strip() == "Oak"


def test_the_question_log_is_not_published(team, monkeypatch):
    monkeypatch.setenv("WIKIGATE_QUESTION_LOG", str(team.root.parent / "questions"))
    disputed_wiki(team)
    before = built(team.root)
    record_question(open_wiki(team.root), "Who is being let go?", found=False)
    assert built(team.root) == before


@settings(max_examples=25)
@given(st.lists(st.sampled_from([*HOSTILE, "\n\n", "`", '"', "<", "[[a]]", "<table>"]), max_size=6))
def test_no_page_can_run_load_or_imitate_anything(tmp_path_factory, pieces):
    text = "".join(pieces)
    fields = "".join(f"{key}: {json.dumps(text)}\n" for key in ("title", "description", "type"))
    site = built(bundle(tmp_path_factory.mktemp("wiki"), {"a.md": f"---\n{fields}---\n{text}"}))
    for file in "wiki/a.html", "pages.html":
        main = opened(site, file).css_first("main")
        assert not main.css("script, style, iframe, form, svg, link, meta, base, .good, #query")
        for node in main.traverse():
            assert not [name for name in node.attributes if name.startswith(("on", "style"))]
            assert not (node.attributes.get("href") or "").startswith(("javascript", "data"))
            assert "//" not in (node.attributes.get("src") or "")


@pytest.mark.parametrize(
    ("markdown", "address"),
    [
        ("[x](deep/My%20Page.md#Second-part)", "../wiki/deep/My%20Page.html#in-second-part"),
        ("[x](/deep/My%20Page)", "../wiki/deep/My%20Page.html"),
        ("[x](deep/)", "../wiki/deep/index.html"),
        ("[x](/)", "../index.html"),
        ("[[my-page#Second part|x]]", "../wiki/deep/My%20Page.html#in-second-part"),
        ("|a|\n|-|\n|[[My Page\\|x]]|", "../wiki/deep/My%20Page.html"),
        ("[x](https://example.com/a)", "https://example.com/a"),
        ("![x](https://example.com/a.png)", "https://example.com/a.png"),
        ("[x](nowhere.md)", None),
        ("[[nowhere|x]]", None),
    ],
)
def test_links(tmp_path, markdown, address):
    others = {"deep/My Page.md": "## Second part", "deep/index.md": "", "index.md": ""}
    [link] = prose(tmp_path, markdown, **others).css("a")
    assert (link.text(), link.attributes.get("href")) == ("x", address)


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("## The set {a, b}", "The set {a, b}"),
        ("## Named {#other}", "Named"),
        ("Never write <script> here.\n\nMore.", "Never write <script> here. More."),
        ("`[[a]]` and [[1, 2]]", "[[a]] and [[1, 2]]"),
        ("- [x] done", "☑ done"),
        ("\ufeff# a\n\ntext", "text"),
        ("Was $5. [¶](.evidence/s.txt#L2)\nIs US$6. [¶](.evidence/s.txt#L2)", "Was $5.1 Is US$6.1"),
        ("|a|b|\n|-|-|\n|c|d [¶](.evidence/s.txt#L2)|", "ab cd1"),
    ],
)
def test_text_is_not_lost(tmp_path, markdown, shown):
    assert " ".join(prose(tmp_path, markdown).text().split()) == shown


def test_pictures_footnotes_and_malformed_pages(tmp_path):
    files = {
        "a.md": "![](p.png) ![[d.svg]] x[^Notes]\n\n## Notes\n\n[^Notes]: A note.",
        "broken.md": b"---\ntitle: [\n---\n\xff\0 text",
        "p.png": b"picture",
        "d.svg": "<svg/>",
        "unused.png": b"",
        "raw/source.md": UNCITED,
    }
    site = built(bundle(tmp_path, files))
    assert {path for path in site if path.startswith("wiki/")} == {
        "wiki/a.html",
        "wiki/broken.html",
        "wiki/p.png",
        "wiki/d.svg",
    }
    page = LexborHTMLParser(site["wiki/a.html"])
    assert [image.attrs["src"] for image in page.css("img")] == ["../wiki/p.png", "../wiki/d.svg"]
    assert "A note." in page.css_first(page.css_first("sup a").attrs["href"]).text()


@pytest.mark.parametrize("opening", [">", "- ", "<div></b>"])
def test_a_page_nested_too_deeply_is_shown_as_it_is_written(tmp_path, opening):
    assert prose(tmp_path, opening * 600 + "a").css_first("pre").text() == opening * 600 + "a"


def test_a_remote_picture_deep_in_a_link_keeps_that_link(team):
    team.write({NORTHWIND: "[**![Badge](http://127.0.0.1:1/b.png)**](http://127.0.0.1:1/)\n"})
    prose = opened(built(team.root), "wiki/entities/northwind-freight.html").css_first(".prose")
    links = [(link.attrs["href"], link.text()) for link in prose.css("a")]
    assert links == [("http://127.0.0.1:1/", "Badge")]


@pytest.mark.parametrize(
    "markdown",
    [
        "Before %% salary %% after %%salary%%.",
        "Before 100%% after %% salary 50%%.",
        "Before\n\n%%\n## salary\n\n```\n%% salary\n```\n[[b]] ![](salary.png)\n%%\n\nafter",
        "Before %% salary\r\n\r\n[salary](b.md) %% after",
        "# Before %% salary %%\n\nBefore\n\n| a |\n|---|\n| after %% salary %% |",
        "<details>\nBefore %% salary %% after\n</details>",
        "Before <!-- salary --> after\n\n%% salary\n\nsalary",
    ],
)
def test_a_comment_is_published_nowhere(tmp_path, markdown):
    site = built(bundle(tmp_path, {"a.md": markdown, "b.md": "Bare.", "salary.png": "x"}))
    assert [path for path, data in site.items() if b"salary" in path.encode() + data] == []
    text = opened(site, "wiki/a.html").css_first(".prose").text()
    assert "Before" in text and "after" in text
    assert not opened(site, "wiki/b.html").css("#backlinks a")


def test_percent_signs_in_code_or_from_a_source_are_no_comment(tmp_path):
    said = "Write %% for one sign, and %%d for the letters."
    markdown = (
        f"`%% span %%`\n\n```\n%% block %%\n```\n\n{said} [¶](.evidence/c.md.txt#L2) %% salary %%"
        "\n\nAll 100%% of it.\n\nThe end."
    )
    evidence = {".evidence/c.md.txt": f"@source raw/c.md {'0' * 40}\n{said}\n"}
    text = prose(tmp_path, markdown, **evidence).text()
    assert all(kept in text for kept in ("%% span %%", "%% block %%", said, "100%% of", "The end."))
    assert "salary" not in text
