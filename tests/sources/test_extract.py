import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pygit2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.sources import DATA, evidence_of, lines_of
from wikigate.errors import RefusedError
from wikigate.sources.evidence import Evidence
from wikigate.sources.extract import extract
from wikigate.sources.layout import ocr
from wikigate.sources.registry import FORMATS, format_of

EXPECTED = json.loads((DATA / "inputs/expected.json").read_text("utf-8"))
del EXPECTED["_fields"]


@pytest.mark.parametrize("name", EXPECTED)
def test_files_that_converters_misread(name, monkeypatch):
    monkeypatch.setattr(ocr, "is_available", lambda: False)
    expected = EXPECTED[name]
    if "refused" in expected:
        with pytest.raises(RefusedError, match=f"(?i)^raw/inputs/{name}: .*{expected['refused']}"):
            evidence_of(f"inputs/{name}")
        return
    evidence = evidence_of(f"inputs/{name}")
    for values in [[text] for text in expected.get("has", [])] + expected.get("together", []):
        assert any(all(value in line for value in values) for line in evidence.lines[1:]), values
    for text in expected.get("lacks", []):
        assert text not in evidence.serialize()
    assert expected.get("warns", "") in " ".join(evidence.warnings).lower()


def test_first_line_names_the_path_and_its_git_blob():
    path, data = "raw/报告 [v2] #1.MD", b"# Memo\n\nOne. Two.\n"
    evidence = extract(path, data)
    assert evidence.serialize() == f"@source {path} {pygit2.hash(data)}\n# Memo\nOne.\nTwo.\n"
    assert evidence.path == path
    assert evidence.reader == format_of(path).reader
    assert evidence.reader.startswith("markdown/")


def test_source_text_cannot_pose_as_a_position():
    evidence = evidence_of("a.txt", "@page 9\n\n\\@page 8\n\n\u200b@time 1")
    assert [evidence.text(n) for n in evidence.citable()] == ["@page 9", "\\@page 8", "@time 1"]
    assert evidence.position(4) == ""


def test_invisible_characters_are_dropped_and_reported_but_joiners_that_shape_text_stay():
    evidence = evidence_of("a.md", "Pa\u200by \u202e45\U000e0041 ﬁne\xa0می\u200cروم 👩\u200d🔧")
    assert evidence.lines[1:] == ("Pay 45 fine می\u200cروم 👩\u200d🔧",)
    assert evidence.warnings == ("Left out: invisible characters (3).",)


def test_text_without_sentence_ends_is_cut_and_nothing_is_lost():
    lines = lines_of("a.txt", "word " * 1000)
    assert max(map(len, lines)) <= 1000
    assert " ".join(lines).split() == ["word"] * 1000


def test_threads_get_the_same_evidence():
    names = ["exports/grid.pdf", "exports/report-chromium.pdf", "exports/book.xlsx"] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(evidence_of, names)) == list(map(evidence_of, names))


def test_markdown_and_reader_versions_import_no_converter():
    program = (
        "import sys; from wikigate.sources.extract import extract\n"
        "from wikigate.sources.registry import FORMATS\n"
        "extract('a.md', b'Hi.'); [entry.reader for entry in FORMATS]\n"
        "heavy = {'markitdown', 'pypdfium2', 'lxml', 'xlrd', 'rapidocr', 'tinycss2', 'docutils'}\n"
        "print(heavy & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_every_format_is_documented():
    manual = (DATA.parents[2] / "docs/sources.md").read_text("utf-8")
    assert [f.name for f in FORMATS if f"`.{f.suffixes.split()[0]}`" not in manual] == []


PIECES = st.sampled_from(
    [
        *'\n\r\x0b\x1c\x85\u2028\xad\u200b\t @\\|,"#-.>aA1。',
        "\n\n",
        "<br>",
        "```",
        "&#13;",
        "@page 1",
    ]
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(PIECES, max_size=30), st.sampled_from(["md", "txt", "html", "csv", "py", "json"]))
def test_lines_are_whole_citable_and_survive_storage(pieces, suffix):
    with suppress(RefusedError):
        evidence = evidence_of(f"a.{suffix}", "Start " * 60 + "\n" + "".join(pieces))
        assert all(line.strip() and line.splitlines() == [line] for line in evidence.lines)
        assert evidence.citable() == list(range(2, len(evidence.lines) + 1))
        assert Evidence.parse(evidence.serialize()).lines == evidence.lines
