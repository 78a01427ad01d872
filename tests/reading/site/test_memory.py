import random
import time

import pytest

from tests.support.site import built, bundle
from tests.support.team import wikigate
from tests.support.wikis import ALDER, BIRCH, CLAIM, INDEX, SOUND, entity, sound_wiki
from wikigate.reading.site.body import Renderer

EVIDENCE, CEDAR = "wiki/.evidence/terms.md.txt", "wiki/entities/cedar.md"
# The other states that each file can be in. None is no file.
STATES = {
    ALDER: [SOUND[ALDER].replace("title: Alder", "title: Zed"), SOUND[ALDER].replace("90", "9")],
    BIRCH: [None, entity("Birch", f"[[Fir]] [[Zed]] ![](p.png) <A HREF=fir.md>a</A>\n\n{CLAIM}")],
    CEDAR: [entity("Cedar", "[a](fir.md) ![[p.png]]", f"aliases: [{a}]\n") for a in ("Fir", "Yew")],
    "wiki/entities/fir.md": [entity("Fir", "[[elm]]"), entity("Fir", "", "status: draft\n")],
    "wiki/entities/p.png": ["one", "two"],
    "wiki/terms.md": [entity("Terms", "", "resource: ../raw/terms.md\n")],
    EVIDENCE: [None, SOUND[EVIDENCE].replace("notice", "notice by post")],
    "raw/terms.md": [None, "Other terms."],
    INDEX: [None, "# Trees\n"],
    "wiki/index.md": [None],
}


def written(root, out):
    # Files written within the last tick of the clock are not cached at all.
    time.sleep(0.03)
    wikigate("-C", root, "site", "--out", out)
    files = (file for file in out.rglob("*") if file.is_file() and file.suffix != ".json")
    return {file.relative_to(out).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize("seed", range(2))
def test_a_site_that_is_kept_up_equals_one_that_is_built_afresh(tmp_path, monkeypatch, seed):
    wiki, chance = sound_wiki(tmp_path / "w"), random.Random(seed)
    edits = [(p, state) for p, states in STATES.items() for state in [*states, SOUND.get(p)]]
    wiki.write({BIRCH: STATES[BIRCH][1]})
    for step, (path, state) in enumerate(chance.sample(edits, len(edits))):
        if state is not None or (wiki.root / path).exists():
            wiki.write({path: state})
        kept = written(wiki.root, tmp_path / "out")
        with monkeypatch.context() as patch:
            patch.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache-{step}"))
            assert kept == built(wiki.root), (path, state)


def test_only_what_an_edit_touches_is_rendered_again(tmp_path, monkeypatch):
    wiki, out, rendered = sound_wiki(tmp_path / "w"), tmp_path / "out", []
    written(wiki.root, out)
    render = Renderer.render
    monkeypatch.setattr(Renderer, "render", lambda self: rendered.append(1) or render(self))
    wiki.write({BIRCH: SOUND[BIRCH].replace("END", "Silver.")})
    (out / "wiki/entities/elm.html").unlink()
    site = written(wiki.root, out)
    assert len(rendered) == 2
    assert b"Silver." in site["wiki/entities/birch.html"] and "wiki/entities/elm.html" in site
    assert b'"silver"' in site["data/words-0.js"]


def test_a_site_inside_its_wiki_is_no_part_of_it(tmp_path):
    bundle(tmp_path, {"a.md": "![[p.png]]", "pictures/p.png": "picture"})
    assert written(tmp_path, tmp_path / "_site") == written(tmp_path, tmp_path / "_site")
    assert "ambiguous" not in wikigate("lint", tmp_path).out


def test_a_file_that_someone_edited_is_not_taken_for_current(tmp_path):
    wiki = sound_wiki(tmp_path / "w")
    written(wiki.root, tmp_path / "out")
    bundle(tmp_path / "out", {"wiki/entities/elm.html": "mine"})
    assert "in the way" in wikigate("-C", wiki.root, "site", "--out", tmp_path / "out", code=1).err
