from wikigate.changes.filing.arranging import LEAD_CLAIMS, Arranger
from wikigate.changes.plan import CheckedClaim
from wikigate.wiki.layout import Layout
from wikigate.wiki.page import Page

PAGE = (
    "# Selby Depot\n\n"
    + "It is large.\n" * LEAD_CLAIMS
    + "\n## Accidents\n\nA night driver was hurt.\n\n## Doors\n\nThey are red.\n"
)


def test_a_claim_joins_only_a_heading_that_fits_it_or_the_claim_that_it_leans_on():
    texts = ["Each night driver is paid weekly.", "The doors lock at six.", "This is checked."]
    claims = [
        CheckedClaim(text=text, lines=(line,), verdict="supported")
        for line, text in enumerate(texts, 2)
    ]
    arranger = Arranger(Page("wiki/a.md", PAGE, Layout("wiki", "raw")), claims)
    assert [arranger.arranged(claim) for claim in claims] == ["Details", "Doors", "Doors"]
