import io

import pypdfium2
import pytest

from tests.support.sources import DATA, evidence_of, lines_of, pdf, text_at
from wikigate.errors import RefusedError
from wikigate.sources.layout import ocr
from wikigate.sources.registry import format_of

PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
needs_ocr = pytest.mark.skipif(not ocr.is_available(), reason="the ocr extra is not installed")


def rows(*lines, xs=(50, 320), top=600):
    return "".join(
        text_at(x, top - 12 * number, text)
        for number, line in enumerate(lines)
        for x, text in zip(xs, line, strict=False)
        if text
    )


@pytest.mark.parametrize(
    "drawing",
    [
        "3 Tr " + text_at(50, 500, "Secret"),
        text_at(50, 500, "Secret", size=1),
        text_at(700, 500, "Secret"),
        text_at(50, 500, "Secret") + "45 495 60 16 re f",
        "0 0 1 rg 45 495 60 16 re f " + text_at(50, 500, "Secret"),
        "0 0 10 10 re W n " + text_at(50, 500, "Secret"),
    ],
    ids=["invisible", "tiny", "off the page", "under a box", "in its colour", "clipped"],
)
def test_text_that_cannot_be_seen_is_left_out(drawing):
    evidence = evidence_of("a.pdf", pdf(text_at(50, 600, "Shown.") + drawing))
    assert evidence.lines[2:] == ("Shown.",)
    assert evidence.warnings == ("Left out: hidden text (1).",)


@pytest.mark.parametrize("rotation", [0, 90])
def test_white_text_on_a_dark_shape_is_read(rotation):
    page = pdf(
        "45 495 90 16 re f 1 g " + text_at(50, 500, "On dark"), page_keys=f"/Rotate {rotation}"
    )
    assert lines_of("a.pdf", page) == ["@page 1", "On dark"]


def test_columns_drawn_line_by_line_are_not_interleaved():
    page = rows(
        ["The north pump was checked in", "The south valve was opened on"],
        ["March and it moved forty litres", "Monday and it leaked ten drops"],
        ["in each hour of the trial.", "in each hour of the night."],
    )
    assert lines_of("a.pdf", pdf(page))[1:] == [
        "The north pump was checked in March and it moved forty litres in each hour of the trial.",
        "The south valve was opened on Monday and it leaked ten drops in each hour of the night.",
    ]


def test_columns_of_whole_sentences_are_not_a_table():
    left = [f"The north pump moved {n} litres in all." for n in range(3)]
    right = [f"The south valve leaked {n} drops in all." for n in range(3)]
    assert lines_of("a.pdf", pdf(rows(*zip(left, right, strict=True))))[1:] == left + right


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            [["Part", "Qty"], ["Hose", "8"]],
            [["Tap", "1"], ["Fan", "2"]],
            ["Part: Tap | Qty: 1", "Part: Fan | Qty: 2"],
        ),
        ([["Part", "Qty"], ["Hose", "8"]], [["Who", "Age"], ["Ann", "31"]], ["Who: Ann | Age: 31"]),
        ([["Order", "123"], ["Sum", "8"]], [["Tap", "1"], ["Fan", "2"]], ["Tap | 1", "Fan | 2"]),
    ],
)
def test_only_column_names_carry_over_to_the_next_page(first, second, expected):
    lines = lines_of("a.pdf", pdf(rows(*first), rows(*second)))
    assert lines[lines.index("@page 2") + 1 :] == expected


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 700 0 cm "], ids=["upright", "sideways"])
def test_sparse_table_without_lines(turn):
    page = rows(["Part", "Qty", "Bin"], ["Valve", "", "B1"], ["Hose", "8", ""], xs=(50, 150, 250))
    assert lines_of("a.pdf", pdf(turn + page))[1:] == [
        "Part: Valve | Bin: B1",
        "Part: Hose | Qty: 8",
    ]


def test_running_heads_go_and_a_sentence_stays_on_the_page_where_it_starts():
    bodies = ["The pump was checked by the", "supplier in May. It works.", "The end."]
    pages = [
        text_at(50, 770, "Halden Foods") + text_at(50, 600, body) + text_at(280, 30, f"{n} / 3")
        for n, body in enumerate(bodies, 1)
    ]
    evidence = evidence_of("a.pdf", pdf(*pages))
    assert evidence.lines[1:] == (
        *("@page 1", "The pump was checked by the supplier in May."),
        *("@page 2", "It works.", "@page 3", "The end."),
    )
    assert "Halden Foods" in evidence.warnings[0]


def test_totals_at_the_foot_of_each_page_are_content():
    pages = [text_at(50, 600, "Invoice.") + text_at(50, 40, f"Total {n}") for n in (40, 55, 12)]
    assert "Total 55" in lines_of("a.pdf", pdf(*pages))


def test_a_scan_with_its_own_text_layer_is_read_and_marked():
    evidence = evidence_of("a.pdf", pdf(PICTURE + "3 Tr " + text_at(50, 600, "It holds.")))
    assert (evidence.text(3), evidence.position(3)) == ("It holds.", "p. 1 (OCR)")
    assert evidence.reader == format_of("a.pdf").reader


def test_without_ocr_stamped_scans_and_images_are_refused(monkeypatch):
    monkeypatch.setattr(ocr, "is_available", lambda: False)
    for name, content in {"a.pdf": pdf(PICTURE + text_at(50, 20, "Scan 7")), "a.png": b"x"}.items():
        with pytest.raises(RefusedError, match=r"needs OCR.*pip install"):
            evidence_of(name, content)


@needs_ocr
def test_scanned_pages_are_read_and_only_they_change_the_reader():
    evidence = evidence_of("inputs/mixed_scan.pdf")
    assert evidence.text(5) == "The north pump is rated at 40 litres per minute."
    assert [evidence.position(n) for n in (3, 5, 7)] == ["p. 1", "p. 2 (OCR)", "p. 3"]
    assert evidence.reader.startswith(format_of("a.pdf").reader + "+rapidocr")
    assert evidence_of("inputs/three_pages.pdf").reader == format_of("a.pdf").reader


@needs_ocr
def test_a_crooked_photograph_of_a_table_keeps_its_rows():
    page = pypdfium2.PdfDocument(DATA / "inputs/two_column_plus_table.pdf")[1]
    photograph = io.BytesIO()
    page.render(2).to_pil().rotate(1.5, resample=3, fillcolor="white").save(photograph, "JPEG")
    assert "Item: Part7 | Qty: 7 | Price: 7.50 | Bin: B7" in lines_of(
        "a.jpg", photograph.getvalue()
    )
