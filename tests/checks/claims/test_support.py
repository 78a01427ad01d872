from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikigate.checks.claims import better_citation, check_claim, check_label, compare_claims

LINES = (
    "@source raw/freight.md 0a1b",
    "# Freight agreement",
    "Northwind Freight signed a three-year master services agreement with Halden Foods on "
    "4 March 2026.",
    "Either party may end the agreement with 90 days' written notice.",
    "The agreement does not cover frozen goods.",
    "@page 2",
    "Last year 98.5% of deliveries arrived on time.",
    "The company operates 1,200 trucks from its depot in Bergen.",
    "Fuel costs rose by 12% to $4.2 million.",
    "Some drivers work night shifts.",
    "The delay was probably caused by a software fault.",
    "Rail is cheaper than road for loads of more than 20 tonnes.",
    "Maria Lopez approved the budget before the audit.",
    "Bookings are made at https://book.northwind.example/new or through desk@northwind.example.",
    "Part: Valve | Price: 4.50 | Stock: 30",
    "- We open the gate at 6:30 pm on Fridays.",
    "The route is 100 km long.",
    "\\@home is the name of the parcel service.",
    "The Supplier must insure all cargo.",
    "The World Health Organization inspected the depot in Italy.",
    "Prices range from 10 to 20 euros.",
    "About 300 people work at the depot.",
)


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("The agreement between Northwind Freight and Halden Foods runs for three years.", [3]),
        (
            "Northwind Freight and Halden Foods made a three-year agreement "
            "that leaves out frozen goods.",
            [3, 5],
        ),
        ("Northwind signed a 36-month agreement with Halden Foods on March 4th, 2026.", [3]),
        ("The agreement was signed on 2026-03-04.", [3]),
        ("The agreement was signed in March 2026.", [3]),
        ("Either party can end the agreement on ninety days' written notice.", [4]),
        ("Each side can terminate the contract by giving 90 days' notice in writing.", [4]),
        ("Frozen goods are outside that agreement.", [5]),
        ("The agreement excludes frozen goods.", [5]),
        ("The agreement covers no frozen goods.", [5]),
        ("Frozen goods aren't covered by the agreement.", [5]),
        ("Last year 98.5 percent of deliveries were on time.", [7]),
        ("Most deliveries arrived on time last year.", [7]),
        ("Nearly all deliveries arrived on time last year.", [7]),
        ("Northwind Freight operates 1200 trucks from its depot in Bergen.", [8]),
        ("Northwind runs twelve hundred trucks out of Bergen.", [8]),
        ("Northwind has more than 1,000 trucks.", [8]),
        ("Fuel costs increased by twelve per cent to 4,200,000 dollars.", [9]),
        ("Fuel costs reached $4.2m.", [9]),
        ("A software fault likely caused the delay.", [11]),
        ("The delay may have been caused by a software fault.", [11]),
        ("Road is more expensive than rail for loads over 20 tonnes.", [12]),
        ("The budget was approved by Lopez before the audit.", [13]),
        ("Bookings are made at book.northwind.example/new.", [14]),
        ("A valve is priced at 4.5, with 30 in stock.", [15]),
        ("Northwind Freight opens the gate at 18:30 on Fridays.", [16]),
        ("The route is 62 miles long.", [17]),
        ("@home is the parcel service.", [18]),
        ("Northwind Freight must insure all cargo.", [19]),
        ("The WHO inspected the Italian depot.", [20]),
        ("Prices range from €10 to €20.", [21]),
        ("Roughly three hundred people work at the depot.", [22]),
    ],
)
def test_a_true_claim_is_supported(text, cited):
    check = check_claim(text, LINES, cited)
    assert (check.status, check.reasons) == ("supported", ())


@pytest.mark.parametrize(
    ("text", "cited", "reason"),
    [
        ("Either party may end the agreement with 60 days' written notice.", [4], "say 90 days"),
        ("The notice period is sixty days.", [4], "sixty days is not in the cited lines"),
        ("Either party may end the agreement with 90 weeks' written notice.", [4], "90 weeks"),
        ("Either party may end the agreement with 90 business days' notice.", [4], "business"),
        ("Either party must end the agreement with 90 days' written notice.", [4], "obligation"),
        ("Either party may not end the agreement with 90 days' written notice.", [4], "deny"),
        ("Neither party may end the agreement with 90 days' written notice.", [4], "deny"),
        ("Northwind Freight signed a five-year agreement with Halden Foods.", [3], "five-year"),
        ("The agreement was signed on 5 March 2026.", [3], "5 March 2026"),
        ("The agreement was signed on 4 April 2026.", [3], "4 April 2026"),
        ("The agreement was signed in 2025.", [3], "2025"),
        ("Northwind Freight signed a three-year deal with Contoso in March 2026.", [3], "Contoso"),
        (
            "Contoso signed a three-year master services agreement with Halden Foods.",
            [3],
            "Contoso",
        ),
        ("Northwind Freight signed a master services agreement with Halden Farms.", [3], "Farms"),
        ("The agreement covers frozen goods.", [5], "drops the denial"),
        ("Frozen goods are covered by the agreement.", [5], "drops the denial"),
        ("The agreement includes frozen goods.", [5], "drops the denial"),
        ("Last year all deliveries arrived on time.", [7], '"98.5% of"'),
        ("All deliveries were on time.", [7], '"98.5% of"'),
        ("Northwind delivered all deliveries on time.", [7], '"98.5% of"'),
        ("The company operates 1,200 trucks from its depot in Oslo.", [8], "Bergen"),
        ("The company operates 1,200 trucks from its depot in Italy.", [8], "Bergen"),
        ("The company operates 30 trucks.", [8], "say 1,200"),
        ("The depot is in Italy.", [8], "Bergen"),
        ("Fuel costs fell by 12% to $4.2 million.", [9], '"rose"'),
        ("Fuel costs rose by 12% to $4.2 billion.", [9], "billion"),
        ("Fuel costs rose by 12% to €4.2 million.", [9], "€4.2 million"),
        ("All drivers work night shifts.", [10], '"some"'),
        ("Drivers work night shifts.", [10], "drops the limit"),
        ("The delay was caused by a software fault.", [11], '"probably"'),
        ("A software fault caused the delay.", [11], '"probably"'),
        ("Rail is cheaper than road for loads of less than 20 tonnes.", [12], '"more"'),
        ("Maria Lopez approved the budget after the audit.", [13], '"before"'),
        ("Maria Lopez rejected the budget before the audit.", [13], '"approved"'),
        ("Maria Lopez and Tom Becker approved the budget.", [13], "Tom Becker"),
        ("Bookings are made at https://book.northwind.example/pay.", [14], "address"),
        ("Bookings are made through desk@evil.example.", [14], "address"),
        ("Part: Valve | Price: 30 | Stock: 4.50", [15], "where the cited lines have"),
        ("We open the gate at 6:30 am on Fridays.", [16], "6:30 am"),
        ("We open the gate at 6:30 pm on Mondays.", [16], "Mondays"),
        ("The route is 100 miles long.", [17], "100 km"),
        ("Prices range from 20 to 10 euros.", [21], "where the cited lines have"),
        ("300 people work at the depot.", [22], "about"),
        ("Loyal customers receive generous discounts on storage.", [4], "something else"),
        ("The agreement includes a generous loyalty discount for repeat buyers.", [4], "something"),
        ("Northwind Freight sponsors a youth orchestra.", [3], "something else"),
        ("The agreement does not cover frozen goods.", [4], "Line 5"),
        ("The agreement does not cover frozen goods.", [], "cites no line"),
        ("The agreement does not cover frozen goods.", [5, 99], "no line 99"),
        ("The agreement does not cover frozen goods.", [0], "no line 0"),
        ("The agreement does not cover frozen goods.", [-1], "no line -1"),
        ("@page 2", [6], "marks a position"),
        (" ", [5], "empty"),
        ("It is.", [5], "states nothing"),
        ("goods " * 1000, [5], "longer than"),
        ("Northwind Freight is bankrupt.", [3], "something else"),
        ("The agreement does not cover frozen goods and imposes penalties.", [5], "imposes"),
    ],
)
def test_a_false_claim_is_unsupported_and_the_reason_says_why(text, cited, reason):
    check = check_claim(text, LINES, cited)
    assert check.status == "unsupported"
    assert reason in " ".join(check.reasons)


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("The agreement excludes frozen goods and imposes heavy penalties.", [3, 5]),
        ("Maria Lopez drafted the budget before the audit.", [13]),
        ("The route is flooded.", [17]),
        (
            "Halden Foods operates 1,200 trucks, and plans new electric vans, ferries and trains.",
            [8],
        ),
        ("Fuel costs rose to $4 million.", [9]),
        ("Jede Partei kann den Vertrag mit einer Frist von 90 Tagen kündigen.", [4]),
        ("L'accord ne couvre pas les produits surgelés.", [5]),
        ("任何一方均可提前90天书面通知终止协议。", [4]),
        ("Договор подписан 4 марта 2026 года.", [3]),
        ("燃料成本上涨12%，达到420万美元。", [9]),
    ],
)
def test_what_rules_cannot_settle_is_doubtful(text, cited):
    assert check_claim(text, LINES, cited).status == "doubtful"


def test_figures_are_checked_across_languages():
    assert check_claim("任何一方均可提前60天通知终止协议。", LINES, [4]).status == "unsupported"
    german = ["Die Kündigungsfrist beträgt 90 Tage."]
    assert check_claim("The notice period is 90 days.", german, [1]).status == "doubtful"
    assert check_claim("The notice period is 60 days.", german, [1]).status == "unsupported"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("任何一方可以提前九十天书面通知终止协议。", "supported"),
        ("任何一方可以提前60天书面通知终止协议。", "unsupported"),
        ("任何一方不可以提前90天书面通知终止协议。", "unsupported"),
        ("公司的新仓库位于上海。", "unsupported"),
    ],
)
def test_chinese(text, status):
    assert check_claim(text, ["任何一方可以提前90天书面通知终止协议。"], [1]).status == status


def test_a_list_that_changes_is_read_again():
    lines = ["The depot is in Bergen.", "The office is in Oslo."]
    assert check_label("A depot near Oslo", lines, "description").status == "supported"
    lines[1] = "The office is closed."
    assert check_label("A depot near Oslo", lines, "description").status == "unsupported"


def test_threads_agree():
    sources = [(f"The depot has {count} trucks.",) for count in range(40)] * 5
    with ThreadPoolExecutor(8) as pool:
        checks = pool.map(lambda lines: check_claim("It has 7 trucks.", lines, [1]), sources)
    assert [at % 40 for at, check in enumerate(checks) if check.status == "supported"] == [7] * 5


@pytest.mark.parametrize(
    ("text", "cited", "better"),
    [
        ("The agreement does not cover frozen goods.", [4], [5]),
        ("Either party can end the agreement on 90 days' notice.", [99], [4]),
        ("Either party can end the agreement on 90 days' notice.", [], [4]),
        ("The route is 100 km long and Maria Lopez approved the budget.", [5], [13, 17]),
        ("The agreement does not cover frozen goods.", [5], None),
        ("Either party can end the agreement on 30 days' notice.", [4], None),
        ("The company operates 30 trucks from its depot in Bergen.", [8], None),
        ("The agreement covers frozen goods.", [4], None),
    ],
)
def test_better_citation(text, cited, better):
    assert better_citation(text, LINES, cited) == better


AWKWARD = (
    "1,2,3 1.2.3 0 -5 ½ ٣ 99:99 31/31/2026 $ % km not all May March twenty-first second half a "
    'million hundred and of , . ( " 十 万 不 年 İ ſix Ünal B2 @ # \n http://x more than'
)
PIECES = st.sampled_from(AWKWARD.split(" "))
TEXTS = st.one_of(st.text(max_size=40), st.lists(PIECES, max_size=10).map(" ".join))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, TEXTS)
def test_any_text_gets_a_verdict_with_reasons(text, line):
    for check in (check_claim(text, [line], [1]), check_label(text, [line], "title")):
        assert bool(check.reasons) == (check.status != "supported")
    assert compare_claims(text, text) == "repeats"
    assert compare_claims(text, line) in ("repeats", "contradicts", "unrelated")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10**9), st.integers(0, 10**9))
def test_a_number_is_supported_only_by_itself(stated, claimed):
    lines = [f"The depot shipped {stated:,} pallets."]
    assert check_claim(f"The depot shipped {stated} pallets", lines, [1]).status == "supported"
    check = check_claim(f"The depot shipped {claimed} pallets", lines, [1])
    assert (check.status == "supported") == (stated == claimed)


REVENUE = "Revenue grew from $3.1M in 2024 to $4.5M in 2025."
SERVERS = "No injuries were reported, but two of the five servers remained offline."
TESLA = "Tesla was born in 1856 in Smiljan and emigrated to the United States in 1884."
SUBLET = "The tenant shall not sublet without consent."
SUSPEND = "If payment is not received within 30 days, the supplier may suspend service."


@pytest.mark.parametrize(
    ("line", "text", "status"),
    [
        (REVENUE, "Revenue was $4.5 million in 2025.", "supported"),
        (REVENUE, "Revenue was $3.1M in 2025.", "unsupported"),
        (REVENUE, "Revenue shrank from $3.1M in 2024 to $4.5M in 2025.", "unsupported"),
        (SERVERS, "Two servers were offline.", "supported"),
        (SERVERS, "All five servers remained offline.", "unsupported"),
        (SERVERS, "Five servers remained offline.", "unsupported"),
        (SERVERS, "Injuries were reported.", "unsupported"),
        (TESLA, "Tesla emigrated to America in 1884.", "supported"),
        (TESLA, "Tesla was born in 1884.", "doubtful"),
        (SUSPEND, "The supplier can suspend service if payment is not received.", "supported"),
        (SUSPEND, "The supplier will suspend service if payment is not received.", "unsupported"),
        ("Rust 1.8 is faster than Rust 1.7.", "Rust 1.7 is slower than Rust 1.8.", "supported"),
        ("Rust 1.8 is faster than Rust 1.7.", "Rust 1.8 is slower than Rust 1.7.", "unsupported"),
        ("It takes no more than five days.", "It takes at most 5 days.", "supported"),
        ("It takes no more than five days.", "It takes more than five days.", "unsupported"),
        ("Staff may not share passwords.", "Sharing passwords is prohibited.", "supported"),
        ("The X.25 suite dates from c.1976.", "The X.29 suite dates from c.1976.", "unsupported"),
        ("The X.25 suite dates from c.1976.", "The X.25 suite dates from c.1977.", "unsupported"),
        ("Most teachers work in the U.S.", "Most teachers work in the U.S", "supported"),
        (LINES[6], "Deliveries always arrived on time.", "unsupported"),
        ("Lisbon beat Porto in May.", "Porto beat Lisbon in May.", "unsupported"),
        ("Reads are slower than writes.", "Writes are slower than reads.", "unsupported"),
        ("Ann married Bob Ross in May.", "Bob Ross married Ann in May.", "doubtful"),
        ("It opened its first shop in May.", "It opened its last shop in May.", "unsupported"),
        ("It is one of the oldest ports.", "It is the oldest port.", "unsupported"),
        ("It is one of the oldest ports.", "It is among the oldest ports.", "supported"),
        ("She won 68 percent of the vote.", "She won 68 points of the vote.", "unsupported"),
        ("The group had about 11 men.", "The group had exactly 11 men.", "unsupported"),
        ("It is twice as fast.", "It is three times as fast.", "unsupported"),
        ("Kestrel Bank lent €5m to the port.", "Falcon Bank lent the port €5m.", "unsupported"),
        ("On the plan, the board approved it all.", "The board rejected the plan.", "unsupported"),
        ("It sells pumps and valves.", "It sells valves and pumps.", "supported"),
        (
            "Calvin met Farel in Geneva in July.",
            "Calvin met July in Geneva in July.",
            "unsupported",
        ),
        ("It costs $12 per user per month.", "It costs $12 per user per year.", "unsupported"),
        ("Raising max_files slows it down.", "Raising max_threads slows it down.", "unsupported"),
        (SUBLET, "The tenant may sublet only with consent.", "supported"),
        (SUBLET, "The tenant needs consent to sublet.", "supported"),
        (SUBLET, "The tenant may sublet without consent.", "unsupported"),
        ("Fees apply unless goods are late.", "Fees apply if goods are late.", "unsupported"),
        ("It needs at least two replicas.", "It needs two or more replicas.", "supported"),
        ("It needs at least two replicas.", "It needs two or fewer replicas.", "unsupported"),
        ("Costs fell by about a third.", "Costs fell by about 33%.", "supported"),
        ("新产品可能在三月上市。", "新产品可能在3月上市。", "supported"),
        ("新产品可能在三月上市。", "新产品将在三月上市。", "unsupported"),
        ("公司的收入增长了15%。", "公司的收入下降了15%。", "unsupported"),
    ],
)
def test_the_same_words_put_together_differently(line, text, status):
    assert check_claim(text, [line], [1]).status == status


def test_a_cell_of_another_row_is_unsupported():
    rows = ["Plan: Team | Price: $12 | Support: Email", "Plan: Gold | Price: $30 | Support: Phone"]
    assert check_claim("The Team plan has email support.", rows, [1]).status == "supported"
    for text in ("The Team plan has phone support.", "The Gold plan costs $12."):
        assert "another row" in " ".join(check_claim(text, rows, [1]).reasons)


def test_a_wrong_figure_is_the_only_reason_given():
    check = check_claim("The notice period is 60 days.", LINES, [4])
    assert check.reasons == ("60 days is not in the cited lines, which say 90 days",)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Selby Depot has 14 derelict loading bays.", "doubtful"),
        ("Selby Depot has 14 loading bays, all unsafe and condemned.", "doubtful"),
        ("Selby Depot is closed. Selby Depot has 14 loading bays.", "unsupported"),
    ],
)
def test_words_added_to_a_whole_true_sentence_do_not_pass_with_it(text, status):
    assert check_claim(text, ["Selby Depot has 14 loading bays."], [1]).status == status


@pytest.mark.parametrize(
    "claim",
    [
        "When installing Atlas, check the package in the system list.",
        "The Atlas Free Documentation Package",
    ],
)
def test_words_gathered_from_all_over_the_source_do_not_support_a_claim(claim):
    lines = [
        "# Getting and installing Atlas",
        "Check the disk first.",
        "Each package is free.",
        "The system has documentation.",
        "A list follows.",
    ]
    assert check_claim(claim, lines, [1]).status == "doubtful"


@pytest.mark.parametrize(
    "denial",
    ["never once runs", "no longer runs", "does not, in fact, run", "at no point runs"],
)
def test_a_denial_counts_across_words_that_stress_it(denial):
    plain, denied = "Northwind runs 40 lorries.", f"Northwind {denial} 40 lorries."
    assert check_claim(denied, [plain], [1]).status == "unsupported"
    assert check_claim(plain, [denied], [1]).status == "unsupported"
    assert check_claim("Northwind does not run 40 lorries.", [denied], [1]).status == "supported"


def test_a_denial_counts_across_an_adverb():
    plain, denied = "Northwind runs 40 lorries.", "Northwind does not legally run 40 lorries."
    assert check_claim(plain, [denied], [1]).status == "unsupported"
    assert check_claim(denied, [plain], [1]).status != "supported"
    assert check_claim("Northwind legally does not run 40 lorries.", [denied], [1]).reasons == ()
