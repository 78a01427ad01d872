import json
import shutil
from contextlib import contextmanager
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.site import HOSTILE, built, bundle, disputed_wiki, write_site
from wikigate.reading.site import finder
from wikigate.reading.site.preview import Preview

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@contextmanager
def served(site):
    """From a subfolder, as GitHub Pages serves a project's site."""
    files = {f"project/{path}": data for path, data in site.items()}
    with Preview(lambda: files, 0) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"{server.url}project/"
        server.shutdown()


@contextmanager
def tab(browser, root, **device):
    """Fails on any error, any refusal by the policy, and any request outside the site."""
    problems, requests = [], []
    with browser.new_context(**device) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        yield page
    assert problems + [url for url in requests if not url.startswith(root)] == []


def test_a_reader_searches_checks_a_claim_and_follows_the_graph(browser, team):
    site = built(team.root, disputed_wiki(team))
    with served(site) as root:
        with tab(browser, root) as page:
            page.goto(f"{root}index.html")
            page.keyboard.press("/")
            page.keyboard.type("late delivery\n")
            expect(page.locator("#results li", has_text="Entity").locator("mark")).to_have_text(
                "deliveries"
            )
            page.get_by_role("link", name="Northwind Freight").click()
            card = page.locator("#card")
            page.locator(".claim.new .cite").hover()
            expect(card).to_contain_text("60 days")
            page.keyboard.press("Escape")
            expect(card).to_be_hidden()
            page.locator(".cite").first.focus()
            expect(card).to_contain_text("three-year agreement")
            page.get_by_role("link", name="Show in the graph").click()
            expect(page.locator("#graph .centre.disputed")).to_have_count(1)
            page.locator('#graph [aria-label="Halden Foods"] circle').click()
            expect(page.locator("h1")).to_have_text("Halden Foods")

        phone = {"viewport": {"width": 340, "height": 700}, "has_touch": True}
        with tab(browser, root, color_scheme="dark", **phone) as page:
            for file in "health.html", "wiki/entities/northwind-freight.html":
                page.goto(root + file)
                assert page.evaluate("document.documentElement.scrollWidth") == 340
            page.locator(".claim.new").tap()
            expect(page.locator("#card")).to_be_in_viewport(ratio=1)
            page.locator("h1").tap()
            expect(page.locator("#card")).to_be_hidden()


def test_search_works_from_disk_in_any_script_and_across_pieces(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(finder, "_POSTINGS_PER_PIECE", 3)
    monkeypatch.setattr(finder, "_PAGES_PER_PIECE", 2)
    texts = {
        "Café": "Zürich roasts beans.",
        "扩散": "扩散模型生成图像。",
        "Москва": "Столица России.",
        "Policies": "Prototype constructor.",
        "Other": "One policy among many other words, roasting nothing.",
    }
    pages = {f"{title}.md": text for title, text in texts.items()}
    write_site(built(bundle(tmp_path / "wiki", pages)), tmp_path / "out")
    root = (tmp_path / "out").as_uri()
    with tab(browser, root) as page:
        page.goto(f"{root}/search.html")
        for query, titles in {
            "ZURICH": ["Café"],
            "模型": ["扩散"],
            "столица": ["Москва"],
            "像": ["扩散"],
            "policy": ["Policies", "Other"],
            "constructor (": ["Policies"],
            "absent": [],
        }.items():
            page.fill("#query", query)
            expect(page.locator("#results a")).to_have_text(titles)


def test_a_hostile_page_does_nothing(browser, tmp_path):
    text = "\n\n".join(HOSTILE)
    fields = f"title: {json.dumps(HOSTILE[1])}\ntype: {json.dumps(HOSTILE[0])}"
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">{HOSTILE[0]}</svg>'
    files = {"a.md": f"---\n{fields}\n---\n![](d.svg)\n\n{text}", "d.svg": svg}
    site = built(bundle(tmp_path, files))
    site["slipped.html"] = site["index.html"].replace(b"</main>", HOSTILE[0].encode())
    with served(site) as root:
        with tab(browser, root) as page:
            for file, ready in {
                "wiki/a.html": ".prose img",
                "search.html?q=window": "#results mark",
                "graph.html": "#graph text",
            }.items():
                page.goto(root + file)
                page.wait_for_selector(ready)
                assert page.evaluate("window.ran") is None
        # The policy holds even where the sanitiser would not.
        with browser.new_page() as page:
            for file in "slipped.html", "wiki/d.svg":
                page.goto(root + file)
                assert page.evaluate("window.ran") is None
