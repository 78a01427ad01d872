"""One document gives the same values, whichever program saved it in whichever format."""

import pytest

from tests.support.sources import evidence_of, lines_of

PROSE = [
    "Dr. Amara Okafor of Halden Foods Ltd. inspected the north pump on 4 Mar. 2026 at 9.30 a.m. "
    "and found it well-maintained.",
    "The tank holds 10³ litres of H₂O, i.e. about 1 m³ in all.",
    "The fee is £12 per visit.",
    "Representatives of the municipality acknowledged the extraordinarily comprehensive "
    "documentation accompanying the recommissioning.",
]
REPORT = [
    *PROSE,
    "- 2. Drain the tank.",
    "Part: Valve | Qty: 3 | Price: 4.50 | Note: Replace before the winter season because the seal "
    "hardens in the cold and starts to leak",
    "Part: Hose | Price: 12.75 | Note: Fine",
    "Part: Filter 00123 | Qty: 8 | Note: Ordered from the supplier in Leeds",
]


@pytest.mark.parametrize(
    "ending",
    [".docx", ".odt", ".rtf", ".epub", ".html", "-libreoffice.pdf", "-chromium.pdf", "-latex.pdf"],
)
def test_report(ending):
    lines = lines_of(f"exports/report{ending}")
    assert [line for line in dict.fromkeys(lines) if line in REPORT] == REPORT
    assert any(line.startswith("#") and line.endswith("Findings") for line in lines)
    assert any("Except the south pump, which is leased." in line for line in lines)


def test_sentences_run_on_across_columns_footnotes_and_pages():
    lines = lines_of("exports/columns-latex.pdf")
    assert [lines.count(sentence) for sentence in PROSE[1:]] == [7, 7, 7]


def test_word_equations_become_latex():
    assert r"The pressure is $p=\frac{F}{A}$ at the inlet." in lines_of("exports/report.docx")


@pytest.mark.parametrize("suffix", ["docx", "odt", "pdf"])
def test_long_table_with_merged_empty_and_wrapped_cells(suffix):
    lines = lines_of(f"exports/grid.{suffix}")
    note = "A long note that wraps over several lines of the cell. It has two sentences."
    assert [line for line in lines if " | " in line] == [
        f"Site: {'North' if n < 2 else f'Site {n}'} | Item: Part {n} | "
        + (f"Qty: {n} | " if n % 3 else "")
        + f"Note: {'ok' if n % 4 else note}"
        for n in range(50)
    ]
    assert (
        "供应商确认价格在九月底之前保持不变，并承诺在冬季来临之前更换北侧水泵的全部密封件。"
        in lines
    )


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbook(suffix):
    evidence = evidence_of(f"exports/book.{suffix}")
    assert evidence.lines[1:3] == ("@sheet Sales Q1", "Regional sales")
    assert evidence.lines[5] == (
        "Region: North | Item: Hose | "
        "2025 Units: 8 | 2025 Value: 9 | 2026 Units: 10 | 2026 Value: 11"
    )
    assert evidence.lines[-4:] == (
        "Name: Bo | Phone: 0113 496 0001 | Town: 10³",
        "@sheet Off",
        "Name: Ada | Role: Lead",
        "Name: Bo | Role: Dev",
    )
    assert "HID" not in evidence.serialize()
    for kind in ("text", "rows", "columns", "sheets"):
        assert f"Left out: hidden {kind} (1)." in evidence.warnings


@pytest.mark.parametrize("suffix", ["pptx", "odp"])
def test_slides(suffix):
    evidence = evidence_of(f"exports/deck.{suffix}")
    assert evidence.lines[1:4] == ("@slide 1", "# Plan", "- Replace the pump.")
    assert "Speaker notes: Ask Ada." in evidence.lines
    assert evidence.lines[-1] == "Site: North | Item: Hose | Qty: 8"
    assert evidence.position(len(evidence.lines)) == "slide 3"
    assert "HID" not in evidence.serialize()
    assert "Slide 2 is hidden and was left out." in evidence.warnings


def test_powerpoint_charts_are_read_and_white_text_is_not():
    lines = lines_of("exports/deck.pptx")
    assert "North | Share: 12.5%" in lines
    assert "WHITE" not in lines


def test_outlook_message():
    assert lines_of("exports/message.msg")[2:] == [
        "# Café prices",
        "The price of £4.50 holds until September.",
        "Order *now*.",
    ]


def test_narrow_justified_columns_are_prose_and_not_a_table():
    assert [line for line in lines_of("exports/columns-reportlab.pdf") if line[0] != "@"] == [
        "Representatives of Northwind Freight acknowledged comprehensive documentation "
        f"number {number} in Leeds."
        for number in range(21)
    ]


def test_unruled_tables_stay_apart_from_each_other_and_from_prose():
    lines = lines_of("exports/tables-reportlab.pdf")
    assert lines[4:6] == ["Region: North | 2025: 1,200 | 2026: (300)", "Region: South | 2026: 45%"]
    assert lines[8].startswith("Term: Frozen goods of any kind whatever that are carried | Meaning")
    assert "Id: 44 | Name: Item 44 | Cost: 44.50" in lines
    assert lines.count("DRAFT") == 1


def test_filled_in_form():
    assert lines_of("exports/form-reportlab.pdf")[1:3] == [
        "Name: Ada Okafor",
        "Invoice No: 00123 | Date: 4 March 2026",
    ]
