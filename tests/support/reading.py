"""Small wikis to read."""

import yaml

from tests.support.team import AGREEMENT, MEMO, page

NOTICE_90 = "Northwind Freight requires 90 days' written notice to end the agreement."
NOTICE_60 = "Northwind Freight requires 60 days' written notice to end the agreement."
ON_TIME = "Northwind Freight must complete 98.5% of deliveries on time."
DEPOT = "The Leeds depot stores 4,000 pallets of chilled food."
TWO_PARTS = "How many deliveries must Northwind complete on time? What does the Leeds depot store?"


def note(text, **fields):
    return f"---\n{yaml.safe_dump({'type': 'Note', **fields}, allow_unicode=True)}---\n\n{text}\n"


def bundle(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def fill(team):
    """Three sources on two subjects. Two of them disagree on the notice period."""
    depot = f"# Sites\n\n{DEPOT}\n"
    team.commit({"raw/a.md": AGREEMENT, "raw/memo.md": MEMO, "raw/depot.md": depot})
    plans = {
        "raw/a.md": page("Northwind Freight", (4, NOTICE_90), (5, ON_TIME), aliases=["Northwind"]),
        "raw/memo.md": page("Northwind Freight", (3, NOTICE_60, {"disputes": NOTICE_90})),
        "raw/depot.md": page("Leeds depot", (3, DEPOT)),
    }
    for source, planned in plans.items():
        team.run("merge", team.apply(source, planned)["branch"])
    return team
