import pytest

from wikigate.checks.claims import compare_claims

NOTICE = "Either party may end the agreement with 90 days' written notice."


@pytest.mark.parametrize(
    ("new", "old"),
    [
        (NOTICE.upper(), NOTICE),
        ("Either party can end the agreement on ninety days' written notice.", NOTICE),
        ("The depot opened in 2019.", "In 2019, the depot opened."),
        ("In 2019, the depot opened.", "The depot opened in 2019."),
        ("Northwind operates 1200 trucks.", "Northwind Freight operates 1,200 trucks from Bergen."),
        ("The lease runs for 36 months.", "The lease runs for three years."),
    ],
)
def test_repeats(new, old):
    assert compare_claims(new, old) == "repeats"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The notice period with Northwind is 60 days.", NOTICE),
        ("Our notice period with Northwind is 60 days.", NOTICE),
        ("Either party may end the agreement with 60 days' written notice.", NOTICE),
        ("The notice period is 2 months.", "The notice period is 6 months."),
        ("The warranty lasts 3 years.", "The warranty lasts two years."),
        ("The agreement covers frozen goods.", "The agreement does not cover frozen goods."),
        (
            "Frozen goods are covered by the agreement.",
            "The agreement does not cover frozen goods.",
        ),
        ("Northwind was founded in 1987.", "Northwind was founded in 1992."),
        ("The agreement was signed on 5 March 2026.", "The agreement was signed on 4 March 2026."),
        ("Revenue in 2025 was $4 million.", "In 2025, revenue was $5 million."),
        ("Northwind operates 40 trucks.", "Northwind Freight operates 55 trucks."),
        ("Northwind has 40 trucks.", "Northwind has 55 trucks."),
        ("Sales rose in 2025.", "Sales fell in 2025."),
        ("通知期为60天。", "通知期为90天。"),
        ("公司成立于1998年。", "该公司于2001年成立。"),
        ("Northwind requires 60 days' notice.", "Northwind requires 90 days' written notice."),
        ("Liability is capped at $1 million.", "The agreement caps liability at $2 million."),
        ("Revenue in 2025 was $4 million.", "Acme reported revenue of $5 million for 2025."),
        ("Ada Byron was born in 1815.", "Ada Byron was born in London in 1816."),
        ("Maria Lopez is the chair of Acme.", "The chair of Acme is Tom Becker."),
        ("The merger was approved by the regulator.", "The regulator rejected the merger."),
        ("Staff may work remotely.", "Staff are not allowed to work remotely."),
        ("Atlas 3.1 was released on 6 June 2005.", "Atlas 3.1 was released on 6 July 2005."),
        ("The treaty was ratified in 1994.", "The treaty was ratified in 1995."),
        (
            "Ada led Acme from May 2007 until May 2009.",
            "Ada led Acme from May 2007 until May 2008.",
        ),
        ("Ada served as mayor from 1990 to 1994.", "Ada served as mayor from 1991 to 1994."),
        ("The drug is safe.", "The drug is unsafe."),
    ],
)
def test_contradicts(one, other):
    assert compare_claims(one, other) == compare_claims(other, one) == "contradicts"


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("Revenue in 2025 was $4 million.", "Revenue in 2024 was $5 million."),
        ("Revenue in 2025 was $4 million.", "Revenue in 2024 was $4 million."),
        ("Revenue in 2025 was $4 million.", "Revenue was $5 million."),
        ("Revenue in Q1 was $4 million.", "Revenue in Q2 was $5 million."),
        ("Revenue was $4 million.", "Revenue was €5 million."),
        ("Revenue was $4 million last year.", "Revenue was $5 million this year."),
        ("Revenue was $4 million.", "Revenue was $4,020,000."),
        ("The route is 100 km long.", "The route is 100 miles long."),
        ("The payment period is 30 days.", NOTICE),
        ("The notice period for price changes is 30 days.", NOTICE),
        ("The notice period is 3 months.", NOTICE),
        ("The notice period with Contoso is 60 days.", "Northwind must give 90 days' notice."),
        ("The Bergen depot has 40 trucks.", "The Oslo depot has 55 trucks."),
        ("The Bergen depot has 40 trucks.", "The depot has 55 trucks."),
        ("Northwind has 40 trucks.", "Northwind has 55 vans."),
        ("Northwind has more than 40 trucks.", "Northwind has 55 trucks."),
        ("Northwind had 40 trucks.", "Northwind will have 55 trucks."),
        ("Acme opened a factory in 2015.", "Acme opened a factory in 2021."),
        ("Margins rose by 5%.", "Margins rose to 7%."),
        ("Northwind has 40 trucks.", "Northwind has 15 electric trucks."),
        ("Maria Lopez is a director of Acme.", "Tom Becker is a director of Acme."),
        ("Maria Lopez is the chair of Acme.", "Lopez is the chair of Acme."),
        ("Helios owns 40% of Marlin.", "Marlin owns 5% of Helios."),
        ("The novel was published in 1954.", "The novel was published in French in 1956."),
        ("Atlas 3.1 was released in 2005.", "Atlas 4.0 was released in 2007."),
        ("Acme opened 3 depots in 2019.", "Acme opened 3 depots in 2020."),
        ("Ada led Acme from 2001 until 2003.", "Ada led Acme from 2007 until 2009."),
        ("Ada led Acme from 2001 until 2003.", "Tom led Acme from 2001 until 2004."),
        ("Prices rose from 2001 to 2005.", "Prices rose from 2001 to 2008."),
        ("Depot 1 is closed.", "Depot 2 is closed."),
        ("The north depot handles fuel.", "The south depot handles fuel."),
        ("The team won the cup in 2001.", "The team won the cup in 2005."),
        ("Some drivers work nights.", "Some drivers do not work nights."),
        ("The agreement covers dry goods.", "The agreement does not cover frozen goods."),
        ("The fee is $5 before noon.", "The fee is $8 after noon."),
        ("Northwind operates 1,200 trucks from Bergen.", "Northwind operates 1,200 trucks."),
        ("Halden bought Northwind.", "Northwind bought Halden."),
        ("Halden was bought by Northwind.", "Halden bought Northwind."),
        ("The fault caused the delay.", "The fault probably caused the delay."),
        ("Drivers must wear helmets.", "Drivers may wear helmets."),
        ("The depot opened on 4 March 2019.", "The depot opened in 2019."),
        ("Book at https://a.example.", "Book at https://b.example."),
    ],
)
def test_near_misses_are_unrelated(new, old):
    assert compare_claims(new, old) == "unrelated"
