import pytest

from wikigate.checks.claims import content_words
from wikigate.checks.claims.figures.finding import find_figures


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("two hundred and forty-one", [241]),
        ("three million two hundred thousand", [3_200_000]),
        ("one hundred twenty thousand five hundred", [120_500]),
        ("a dozen eggs", [12]),
        ("two and a half", [2.5]),
        ("half a million", [500_000]),
        ("the twenty-first time", [21]),
        ("three quarters of them", [75]),
        ("1 200 000", [1_200_000]),
        ("1.234,5", [1234.5]),
        ("12,00,000", [1_200_000]),
        ("1,2,3", [1, 2, 3]),
        ("-5 and 5-7", [-5, 5, 7]),
        ("£3bn and 40k", [3e9, 40_000]),
        ("5 to 10 million", [5e6, 1e7]),
        ("1939–45", [1939, 1945]),
        ("两万三千五百", [23_500]),
        ("百分之十五", [15]),
        ("A320 and v1.2.3", []),
    ],
)
def test_values(text, values):
    assert [figure.values[0] for figure in find_figures(text)] == values


@pytest.mark.parametrize(
    "text",
    [
        "4 March 2026",
        "March 4th, 2026",
        "the fourth of March 2026",
        "Mar. 4, 2026",
        "2026-03-04",
        "04/03/2026",
        "2026年3月4日",
        "4. März 2026",
        "4 de marzo de 2026",
    ],
)
def test_spellings_of_one_date(text):
    assert {figure.part: figure.values[0] for figure in find_figures(text)} == {
        "year": 2026,
        "month": 3,
        "day": 304,
    }


def test_content_words():
    assert content_words("The Cafés were DELIVERING") == content_words("a cafe delivers")
    assert content_words("C++ and C#") == {"c++", "c#"}
    assert content_words("北风货运 GPT") == {"北风", "风货", "货运", "gpt"}
