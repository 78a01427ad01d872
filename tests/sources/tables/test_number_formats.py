import pytest

from wikigate.sources.tables.number_formats import display

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (5551234567890, "General", "5551234567890"),
        (0.00001, "General", "0.00001"),
        (2.675, "0.00", "2.68"),
        (123, "00000", "00123"),
        (0.125, "0.0%", "12.5%"),
        (-1234.5, "[$€-407]#,##0.00", "-€1,234.50"),
        (-1234.5, ACCOUNTING, "$(1,234.50)"),
        (0, ACCOUNTING, "$-"),
        (-5, "0.00;[Red]0.00", "-5.00"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (1500, '[>=1000]0.0,"k";0', "1.5k"),
        (3, '0" m²"', "3 m²"),
        (99_999, "0.00E+00", "1.00E+05"),
        (3.5, "# ?/?", "3 1/2"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (46085, "dd/mm/yyyy", "04/03/2026"),
        (46085.75, "mmmm d, yyyy h:mm AM/PM", "March 4, 2026 6:00 PM"),
        (1.5, "[h]:mm", "36:00"),
    ],
)
def test_numbers_read_as_displayed(value, code, shown):
    assert display(value, code) == shown


def test_workbooks_may_count_days_from_1904():
    assert display(44623, "yyyy-mm-dd", from_1904=True) == "2026-03-04"
