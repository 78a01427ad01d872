import pytest

from tests.support.sources import DATA, docx, evidence_of, pdf, xlsx, zipped
from wikigate.errors import RefusedError
from wikigate.sources.files import is_litter, read_source
from wikigate.sources.guards import confinement, limits
from wikigate.sources.guards.refusals import OLE

REFUSALS = [
    ("a.md", " \n\n", "empty"),
    ("a.md", "<!-- only a note -->", "empty of readable text.*hidden text"),
    ("a.docx", OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
    ("a.odt", zipped({"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
    ("a.docx", OLE + bytes(600), "old Office format"),
    ("a.doc", OLE, "Save it as .docx"),
    ("a.docx", docx("")[:150], "damaged"),
    ("a.docx", xlsx(""), "not really a .docx"),
    ("a.rtf", r"{\rtf1 Cut off in the mid", "damaged"),
    ("a.xls", "<html><table></table></html>", "HTML"),
    ("a.txt", pdf(""), "Rename it to end in .pdf"),
    ("a.tar.gz", b"\x1f\x8b\x08", "Unpack"),
    ("a.bin", bytes(range(256)), "not text"),
    ("a.mp3", b"ID3", "transcript"),
    ("a\nb.md", "Text.", "line break"),
    ("a.csv", 'a,b\n1,"open\n2,x\n3,y\n', "opened on line 2"),
    ("a.csv", 'a,b\n5" pipe,x\n1,"open\n2,x', "opened on line 3"),
    ("a.html", "<div>" * 3000, "levels of nested markup"),
    (
        "a.html",
        f"<table><tr><th>a<th colspan=999>{'x' * 70_000}<tr><td>1",
        "characters of evidence",
    ),
    ("a.html", "<b>x" * 3000, "nested too deeply"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_refusal_names_the_file_and_the_cause(name, content, cause):
    with pytest.raises(RefusedError, match=f"^raw/{name}: .*{cause}"):
        evidence_of(name, content)


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("FILE_BYTES", "grid.pdf"),
        ("TEXT_BYTES", "report.md"),
        ("UNPACKED_BYTES", "book.xlsx"),
        ("PART_BYTES", "grid.docx"),
        ("ELEMENTS", "grid.odt"),
        ("HTML_ELEMENTS", "report.md"),
        ("PAGES", "grid.pdf"),
        ("PAGES", "deck.pptx"),
        ("CELLS", "book.xlsx"),
        ("CELLS", "book.xls"),
        ("CELLS", "book.ods"),
        ("CELLS", "report.html"),
        ("LINES", "report.md"),
        ("CHARACTERS", "report.md"),
    ],
)
def test_limits_are_enforced_and_documented(limit, name, monkeypatch):
    real = getattr(limits, limit)
    assert f"{real.maximum:,}" in (DATA.parents[2] / "docs/sources.md").read_text("utf-8")
    monkeypatch.setattr(limits, limit, limits.Limit(2, real.unit))
    # In this process, which alone knows the lowered limit.
    monkeypatch.setattr(confinement, "confined", lambda work, *arguments, **_: work(*arguments))
    with pytest.raises(RefusedError, match=f"over the limit of 2 {real.unit}. Split"):
        evidence_of(f"exports/{name}")


def test_only_regular_files_within_the_limit_are_read(tmp_path):
    (tmp_path / "real").write_bytes(b"text")
    (tmp_path / "link").symlink_to("real")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(limits.FILE_BYTES.maximum + 1)
    assert read_source(tmp_path / "real") == b"text"
    for name, cause in {
        "link": "symbolic",
        "gone": "not found",
        "": "folder",
        "huge": "limit",
    }.items():
        with pytest.raises(RefusedError, match=f"{name}: .*{cause}"):
            read_source(tmp_path / name)


def test_litter():
    litter = [".DS_Store", "a/.gitkeep", "~$draft.docx", "._a.pdf", "Thumbs.db", "__MACOSX/a.md"]
    sources = ["draft.docx", "#1 plan.md", "~ideas.md", "a.tmp/notes.md", ".plan.md"]
    assert [name for name in litter + sources if is_litter(f"raw/{name}")] == litter
