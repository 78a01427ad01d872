"""Small wikis for the tests of the site, the figures and the question set."""

from selectolax.lexbor import LexborHTMLParser

from tests.support.team import AGREEMENT, MEMO, Team, page
from wikigate.reading.opening.library import Address
from wikigate.reading.site.folder import SiteFolder
from wikigate.workflows.upkeep.site import Site

UNCITED = "The private rate for Zanzibar is 12 pence."
NOTICE = "Northwind Freight requires 90 days' written notice to end the agreement."
# Port 9 on loopback stands for another host.
HOSTILE = (
    "<script>window.ran = 1</script>",
    '<img src="x" onerror="window.ran = 1">',
    "[a](javascript:window.ran=1)",
    '<a href=" JavaScript:window.ran=1">a</a>',
    "[a](data:text/html,hello)",
    "![a](http://127.0.0.1:9/a.png)",
    '<img src="//127.0.0.1:9/a.png" srcset="//127.0.0.1:9/b.png">',
    '<iframe src="http://127.0.0.1:9/"></iframe>',
    '<link rel="stylesheet" href="http://127.0.0.1:9/a.css">',
    '<meta http-equiv="refresh" content="0;url=http://127.0.0.1:9/">',
    '<base href="http://127.0.0.1:9/">',
    '<p style="background:url(http://127.0.0.1:9/)">a</p>',
    '<svg onload="window.ran = 1"></svg>',
    '<form action="http://127.0.0.1:9/"><input id="query"></form>',
    '<span id="query" class="badge good">Human-reviewed</span>',
)


def disputed_wiki(team):
    """An agreement is merged, and a memo that disagrees with it is open."""
    team.commit({"raw/agreement.md": f"{AGREEMENT}{UNCITED}\n", "raw/memo.md": MEMO})
    claims = [
        (3, "Northwind Freight signed a three-year agreement with Halden Foods on 4 March 2026."),
        (4, NOTICE),
        (5, "Northwind Freight must complete 98.5% of deliveries on time."),
    ]
    halden = page("Halden Foods", (6, "Halden Foods makes chilled ready meals."))
    team.apply("raw/agreement.md", page("Northwind Freight", *claims), halden)
    team.run("merge")
    disputing = (3, NOTICE.replace("90", "60"), {"disputes": NOTICE})
    return team.apply("raw/memo.md", page("Northwind Freight", disputing))["branch"]


def bundle(folder, files):
    Team(folder).write(files)
    return folder


def built(location, change=None):
    return Site(Address.parse(location), change).files()


def write_site(files, folder):
    return SiteFolder(folder).write(files.items())[1]


def opened(site, file):
    return LexborHTMLParser(site[file])
