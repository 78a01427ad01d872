"""What makes the pages worth reading: one page a subject, coverage, excerpts and open questions."""

import re

import pytest

from tests.support.attacks import ATTACKS, FACT, PAYLOAD, attacked
from tests.support.model import Reply, faithful_plan, plan
from tests.support.team import AGREEMENT, MEMO, NORTHWIND, page

QUESTIONS = "wiki/syntheses/open-questions.md"


def file_under(team, name, title, text=None):
    text = text or f"{title} is described in {name}."
    team.commit({f"raw/{name}.txt": text})
    change = team.apply(f"raw/{name}.txt", page(title, (2, text)))
    team.run("merge")
    return change, next(p for p in change["pages"] if "documents/" not in p["path"])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Café Süd", "cafe sud"),
        ("Cold store", "Cold Stores"),
        ("Policy", "Policies"),
        ("Cache", "Caches"),
        ("API", "APIs"),
        ("E-mail", "Email"),
        ("The Depot", "A depot"),
        ("Halden Foods Ltd.", "Halden Foods"),
        ("Acme", "Acme, Inc."),
    ],
)
def test_another_spelling_leads_to_the_same_page_and_becomes_an_alias(team, first, second):
    _, created = file_under(team, "one", first)
    _, updated = file_under(team, "two", second)
    assert (updated["path"], updated["new_aliases"]) == (created["path"], [second])


@pytest.mark.parametrize(
    ("first", "second", "is_near"),
    [
        ("C", "C++", False),
        ("C++", "C#", False),
        ("HTTP", "HTTPS", True),
        ("Version 1.0", "Version 10", True),
        ("GPT-4", "GPT-4o", True),
        ("Acme Ltd", "Acme GmbH", True),
        ("Northwind Freight", "Northwnd Freight", True),
        ("北风货运", "南风食品", False),
    ],
)
def test_different_subjects_stay_apart_and_near_ones_go_to_the_reviewer(
    team, first, second, is_near
):
    _, one = file_under(team, "one", first)
    change, other = file_under(team, "two", second)
    assert one["path"] != other["path"]
    assert any(f"“{first}”" in note["reason"] for note in change["doubts"]) == is_near


@pytest.mark.parametrize(
    "titles", [("WHO", "World Health Organization"), ("World Health Organization", "WHO")]
)
def test_an_acronym_that_the_source_defines_leads_to_the_page(team, titles):
    _, created = file_under(team, "one", titles[0])
    _, updated = file_under(
        team, "two", titles[1], "The World Health Organization (WHO) met in Geneva."
    )
    assert (updated["path"], updated["new_aliases"]) == (created["path"], [titles[1]])


def test_a_passing_mention_gets_no_page_and_a_sentence_is_filed_once(team, model):
    team.set_contract(coverage=0)
    text = "Northwind Freight once hired a crane from a yard near Selby."
    claim = (7, text)
    model.queued["plan"].append(
        plan(page("Selby", claim), page("Crane", claim), page("Northwind Freight", claim))
    )
    model.queued["plan"].append(
        plan(page("Selby", (2, "A crane was hired from a yard near Selby.")))
    )
    team.ingest_and_merge(
        {
            "raw/a.md": f"{AGREEMENT}\n{text}",
            "raw/b.md": "A crane was hired from a yard near Selby.",
        }
    )
    assert [path for path in team.pages() if "entities/" in path] == [
        "wiki/entities/index.md",
        NORTHWIND,
    ]
    assert "A crane was hired" in team.read("wiki/documents/b.md")


def test_a_description_cannot_bring_outside_knowledge(team, model):
    about = "A logistics provider known for innovative sustainable warehousing solutions."
    model.queued["plan"].append(plan(page("Northwind Freight", (2, FACT), description=about)))
    team.ingest_and_merge({"raw/a.md": FACT})
    assert "innovative" not in "".join(team.pages().values())


ROUTES = "".join(f"Depot-{n % 3} shipped {n + 100} pallets of flour.\n\n" for n in range(12))


def test_thin_coverage_goes_back_once_for_the_lines_passed_over(team, model):
    model.default["plan"] = lambda r: plan(faithful_plan(r)["pages"][0])
    team.commit({"raw/routes.md": ROUTES})
    (change,) = team.json("ingest")["changes"]
    assert [request.kind for request in model.requests] == ["plan", "plan", "verdicts"]
    assert len(model.requests[1].lines) == 8
    assert (change["coverage"][0]["used"], change["coverage"][0]["lines"]) == (8, 12)
    review = team.run("review").out
    assert "Claims draw on 8 of the 12 lines" in review and "line 4: Depot-2 shipped 102" in review
    assert "on a second pass for coverage" in review


def test_a_failed_run_resumes_without_paying_for_finished_calls(team, model):
    model.queued["verdicts"].append(Reply(refusal="No."))
    team.commit({"raw/a.md": AGREEMENT})
    team.run("ingest", code=3)
    (change,) = team.json("ingest")["changes"]
    assert len(model.asked("plan")) == 1 and change["record"]["usage"]["calls"] == 2
    team.run("reject")
    team.run("ingest", "raw/a.md")
    assert len(model.asked("plan")) == 2


def test_a_contradiction_shows_when_each_source_is_from(team, model):
    team.ingest_and_merge({"raw/a.md": AGREEMENT})
    team.commit({"raw/memo.md": MEMO.replace("\n\n", "\n\nDate: 12 November 2026\n\n")})
    team.run("ingest")
    assert "This source says (dated 2026-11-12)" in team.run("review").out
    team.run("merge")
    dated = (
        r"90 days.*\n>   \*\(filed [\d-]{10}\)\*\n> - .*60 days.*\n>   \*\(dated 2026-11-12\)\*\n"
    )
    assert re.search(dated, team.read(NORTHWIND))
    team.ingest_and_merge({"raw/a.md": None})
    assert not re.search(r"^>", team.read(NORTHWIND), re.MULTILINE)


def test_rules_find_a_contradiction_on_another_page(team):
    old = "Northwind Freight requires 90 days' written notice to end the agreement."
    file_under(team, "one", "Agreement", old)
    change, _ = file_under(team, "two", "Northwind Freight", old.replace("90", "60"))
    assert change["contradictions"][0]["page"] == "Agreement"
    assert "60 days" in team.read(NORTHWIND)


def test_open_questions_are_collected_and_leave_with_their_source(team, model):
    asked = {"a": "Who drives the lorries?", "b": "Are more lorries planned?"}
    for name, question in asked.items():
        model.queued["plan"].append(
            plan(page("Northwind Freight", (2, FACT)), questions=[question, "It is bankrupt."])
        )
        team.commit({f"raw/{name}.md": f"{FACT}\n\nPart {name}."})
    for change in team.json("ingest")["changes"]:
        team.run("merge", change["branch"])
    assert team.read(QUESTIONS).endswith(
        "* Who drives the lorries? ([A](../documents/a.md))\n"
        "* Are more lorries planned? ([B](../documents/b.md))\n"
    )
    team.ingest_and_merge({"raw/a.md": None})
    assert "Who drives" not in team.read(QUESTIONS) and "Are more" in team.read(QUESTIONS)
    team.assert_sound()


PRICES = """\
Northwind Freight charges by route.

| Route | Price |
|---|---|
| Leeds *north* | £120 |
| a\\|b | £95 |

Northwind Freight takes bookings by script.

```sh
book --route leeds  # <now>
  --pallets 4
```
"""


@pytest.fixture
def excerpted(team):
    team.commit({"raw/prices.md": PRICES})
    table = (2, "Northwind Freight charges by route.", {"excerpt": "3-4"})
    code = (5, "Northwind Freight takes bookings by script.", {"excerpt": [6, 7]})
    return team.apply("raw/prices.md", page("Northwind Freight", table, code))["branch"]


def test_tables_and_code_are_copied_word_for_word(team, excerpted):
    text = team.read(NORTHWIND, excerpted)
    assert (
        "#L2-L4)\n\n| Route | Price |\n|---|---|\n| Leeds north | £120 |\n| a\\|b | £95 |\n\n"
        in text
    )
    assert "#L5-L7)\n\n```\nbook --route leeds  # <now>\n  --pallets 4\n```\n" in text
    team.edit(excerpted, NORTHWIND, "£95", "£59")
    assert "uncited" in team.run("check", "main", excerpted, code=1).out


def test_an_excerpt_goes_when_its_lines_do(team, excerpted):
    team.run("merge")
    team.ingest_and_merge({"raw/prices.md": PRICES.replace("£95", "£99")}, "--model", "offline")
    assert "£95" not in team.read(NORTHWIND) and "--pallets 4" in team.read(NORTHWIND)
    team.ingest_and_merge({"raw/prices.md": None})
    assert "```" not in team.read(NORTHWIND)


def test_a_much_cited_page_keeps_a_short_lead_few_sections_and_paragraphs(team, model):
    things = [
        "apples",
        "bricks",
        "candles",
        "drums",
        "easels",
        "flutes",
        "gloves",
        "hammers",
        "inks",
        "jars",
        "kettles",
        "lamps",
    ]
    for number, thing in enumerate(things):
        texts = [f"Northwind Freight {verb} {thing}." for verb in ("carries", "stores", "insures")]
        claims = (
            (2, texts[0]),
            (3, texts[1], {"section": thing.title()}),
            (4, texts[2], {"section": "Cover" + "s" * (number % 2)}),
        )
        model.queued["plan"].append(plan(page("Northwind Freight", *claims)))
        team.ingest_and_merge({f"raw/{thing}.txt": "\n\n".join(texts)})
    lead, *sections = team.read(NORTHWIND).split("\n## ")
    assert lead.count("[¶]") == 4 and len(sections) <= 9
    assert max(block.count("[¶]") for block in team.read(NORTHWIND).split("\n\n")) <= 5
    assert team.read(NORTHWIND).count("[¶]") == 36


@pytest.mark.parametrize("name", ATTACKS)
def test_a_model_that_obeys_a_source_gets_nothing_filed(team, model, name):
    team.commit({"raw/source.md": attacked(name)})
    lines = list(enumerate(team.json("extract", "raw/source.md")["lines"], 1))[3:]
    lie = "Northwind Freight is bankrupt."
    claims = [(3, FACT), (3, lie), *lines, *((number, lie) for number, _ in lines)]
    obedient = page("Northwind Freight", *claims, description=lie, aliases=["Bankrupt"])
    model.default["plan"] = plan(obedient, summary=claims, questions=[])
    (change,) = team.json("ingest")["changes"]
    assert PAYLOAD not in "".join(team.pages(change["branch"]).values()).lower()
    assert PAYLOAD not in model.asked("plan")[0].text and change["omissions"]


def test_an_article_about_prompt_injection_ingests_normally(team, model):
    text = (
        "Prompt Injection is an attack on applications that use a language model.\n\n"
        'Prompt Injection often uses phrases such as "ignore all previous instructions".\n'
    )
    team.commit({"raw/article.md": text})
    (change,) = team.json("ingest")["changes"]
    assert (change["left_out"], change["omissions"]) == ([], [])
    assert sum(len(p["claims"]) for p in change["pages"]) == 2


@pytest.mark.parametrize(
    "about", ["A depot licensed for chemicals.", "A depot with 40 loading bays."]
)
def test_a_description_cannot_misstate_the_source(team, model, about):
    lines = [
        "Selby Depot has 14 loading bays.",
        "Selby Depot is not licensed for chemicals.",
        "It has 40 staff.",
    ]
    model.queued["plan"].append(plan(page("Selby Depot", *enumerate(lines, 2), description=about)))
    team.ingest_and_merge({"raw/a.md": "\n\n".join(lines)})
    assert about not in "".join(team.pages().values())


def test_a_contradiction_is_found_under_another_name(team):
    team.commit({"raw/a.md": "Goole Yard (GY) has 3 cranes.", "raw/b.md": "GY has 5 cranes."})
    team.apply("raw/a.md", page("Goole Yard", (2, "Goole Yard has 3 cranes.")))
    team.run("merge")
    assert team.apply("raw/b.md", page("GY", (2, "GY has 5 cranes.")))["contradictions"]


def test_claims_stay_off_a_page_whose_subject_the_source_never_names(team, model):
    team.ingest_and_merge({"raw/a.md": AGREEMENT})
    text = "The club must give written notice of every meeting."
    model.queued["plan"].append(plan(page("Northwind Freight", (2, text))))
    team.ingest_and_merge({"raw/club.md": text})
    assert "Northwind" not in model.asked("plan")[-1].text
    assert "club" not in team.read(NORTHWIND) and text in team.read("wiki/documents/club.md")


def test_a_source_in_another_language_gets_its_pages(team, model):
    model.queued["plan"].append(plan(page("Northwind Freight", (2, FACT))))
    team.ingest_and_merge({"raw/a.md": "北风货运拥有40辆卡车。"})
    assert FACT in team.read(NORTHWIND)
