"""A small wiki with duplicates, sections and hand-written links, for reorganising and auditing."""

from tests.support.team import AGREEMENT, MEMO, NORTHWIND, page

CARRIER = "wiki/concepts/the-carrier.md"
HALDEN = "wiki/entities/halden-foods.md"
NOTES = "wiki/syntheses/notes.md"
SIGNED = "Northwind Freight signed a three-year agreement with Halden Foods on 4 March 2026."
NOTICE = "Northwind Freight requires 90 days' written notice to end the agreement."
SHORTER_NOTICE = NOTICE.replace("90", "60")
ON_TIME = "Northwind Freight must complete 98.5% of deliveries on time."
LORRIES = "The carrier runs 40 lorries from Leeds."
HAND_WRITTEN = """\
---
type: Synthesis
title: Notes
description: Kept by hand.
revises: [../entities/northwind-freight.md]
---

# Notes

See [them](../entities/northwind-freight.md#notice), [the top](/entities/northwind-freight.md),
[[northwind-freight]], [by label][nw] and <a href="../entities/northwind-freight.md">this</a>.
Also [the carrier](../concepts/the-carrier.md "Title")
and `[code](../entities/northwind-freight.md)`.

[nw]: ../entities/northwind-freight.md
"""


def file_depots(team):
    fleet = f"# Fleet report\n\n{LORRIES}\n{ON_TIME}\n"
    team.commit({"raw/agreement.md": AGREEMENT, "raw/fleet.md": fleet})
    northwind = page(
        "Northwind Freight",
        (3, SIGNED),
        (4, NOTICE, {"section": "Notice"}),
        (5, ON_TIME, {"section": "Service"}),
    )
    halden = page("Halden Foods", (6, "Halden Foods makes chilled ready meals."))
    team.run("merge", team.apply("raw/agreement.md", northwind, halden)["branch"])
    carrier = page(
        "The carrier", (3, LORRIES), (4, ON_TIME, {"section": "Service"}), type="Concept"
    )
    team.run("merge", team.apply("raw/fleet.md", carrier)["branch"])
    remark = "\n# The carrier\n\nAda thinks that they are\nreliable in winter.\n"
    team.commit(
        {NOTES: HAND_WRITTEN, CARRIER: team.read(CARRIER).replace("\n# The carrier\n", remark)}
    )


def open_dispute(team):
    """The branch of an ingest that contradicts the notice period on Northwind's page."""
    team.commit({"raw/memo.md": MEMO})
    report = team.apply("raw/memo.md", page("Northwind Freight", (3, SHORTER_NOTICE)))
    assert "Sources disagree" in team.read(NORTHWIND, report["branch"])
    return report["branch"]
