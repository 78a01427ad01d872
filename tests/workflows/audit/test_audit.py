import re

import pytest
import yaml

from tests.support.depots import HALDEN, NOTICE, SHORTER_NOTICE, file_depots, open_dispute
from tests.support.forge.runner import Runner
from tests.support.model import Reply
from tests.support.team import NORTHWIND

OFFLINE = "--model", "offline"


def written(title, *lines, dated="", description="A page."):
    source = f"sources:\n  - {{id: s, resource: ../../raw/{dated}.md, last_modified: {dated}}}\n"
    front = f"type: Entity\ntitle: {title}\ndescription: {description}\n{source if dated else ''}"
    return f"---\n{front}---\n\n# {title}\n\n" + "\n\n".join(lines) + "\n"


def cited(text, source, quote=None):
    """A claim's line, and the evidence that it cites."""
    evidence = f"@source raw/{source}.md {'0' * 40}\n{quote or text}\n"
    line = f"{text}[^s] [¶](../.evidence/{source}.md.txt#L2)"
    return line, {f"wiki/.evidence/{source}.md.txt": evidence}


def answering(word):
    def answer(request):
        items = re.findall(r"^Item (\d+)\n(.*\n.*)", request.text, re.MULTILINE)
        return {"answers": {number: "yes" if word in text else "no" for number, text in items}}

    return answer


def add_managers(team, count):
    """Pairs of statements that conflict in a way that only a model can see."""
    towns = ["Leeds", "York", "Derby", "Bath", "Hull", "Ely"][:count]
    for town in towns:
        sentences = [f"The {town} depot is managed by {name}." for name in ("Ada", "Grace")]
        team.write({f"wiki/entities/{town.lower()}.md": written(f"{town} depot", *sentences)})
    team.commit({})


def test_the_rules_find_each_kind_and_write_nothing(team):
    old, old_evidence = cited("Acme Haulage employs 40 drivers.", "2024-01-05")
    new, new_evidence = cited("Acme Haulage employs 55 drivers.", "2026-03-01")
    sure, hedged = cited("Borg will open a depot.", "memo", "Borg may open a depot.")
    pages = {
        "acme": written(
            "Acme Haulage", old, "It rents space from Vosko Estates.", dated="2024-01-05"
        ),
        "drivers": written("Drivers", new, "Vosko Estates houses them.", dated="2026-03-01"),
        "borg": written(
            "Borg", sure, "Borg charges a fee of 4% on returns.[^n]", "[^n]: [A](acme.md)"
        ),
        "borg-ltd": written(
            "Borg Ltd", "Borg charges a fee of 6% on returns.", "Vosko Estates is next door."
        ),
    }
    files = {f"wiki/entities/{name}.md": text for name, text in pages.items()}
    team.commit(files | old_evidence | new_evidence | hedged)
    refs = team.git("for-each-ref")

    result = team.json("audit", *OFFLINE)
    found = {f["kind"]: [p["text"] for p in f["passages"]] for f in reversed(result["findings"])}
    assert [re.findall(r"\d+", text) for text in found["overtaken"]] == [["40"], ["55"]]
    assert sorted(re.findall(r"\d%", str(found["disagreement"]))) == ["4%", "6%"]
    assert found["lost-qualification"] == ["Borg will open a depot.", "Borg may open a depot."]
    assert sorted(text.partition(":")[0] for text in found["should-merge"]) == ["Borg", "Borg Ltd"]
    assert "fee of" in found["no-evidence"][0]
    assert ["Vosko Estates" in text for text in found["missing-page"]] == [True, True]

    text = team.run("audit", *OFFLINE).out
    assert "Rules alone" in text and "4 of them unchanged" in text
    assert "wiki/entities/acme.md:11: Acme Haulage employs 40 drivers." in text
    assert (team.git("for-each-ref"), team.git("status", "--porcelain")) == (refs, "")


def test_a_dispute_that_is_shown_is_no_finding_and_an_edit_is_seen(team):
    file_depots(team)
    team.run("merge", open_dispute(team))
    assert team.json("audit", *OFFLINE)["findings"] == []
    hidden = "Northwind Freight must complete 91% of deliveries on time."
    team.commit({HALDEN: f"{team.read(HALDEN)}\n{hidden}\n"})
    findings = team.json("audit", *OFFLINE)["findings"]
    (conflict,) = [found for found in findings if found["kind"] == "disagreement"]
    assert hidden in [passage["text"] for passage in conflict["passages"]]


def test_the_model_keeps_to_the_budget_and_is_never_asked_twice(team, model):
    model.default["audit"] = answering("Leeds")
    add_managers(team, 6)
    first = team.json("audit", "--budget", "330")
    assert 0 < first["usage"]["input_tokens"] + first["usage"]["output_tokens"] <= 330
    assert first["waiting"] > 0
    second = team.json("audit")
    assert second["waiting"] == 0
    assert [(f["kind"], f["by"]) for f in second["findings"]] == [("disagreement", "scripted")]
    items = [item for r in model.requests for item in re.findall(r"^A: .*\nB: .*", r.text, re.M)]
    assert len(items) == len(set(items)) >= 6
    third = team.json("audit")
    assert (third["usage"]["calls"], third["findings"]) == (0, second["findings"])


def test_a_failing_model_is_reported(team, model):
    model.default["audit"] = Reply("not JSON")
    add_managers(team, 1)
    assert "Incomplete, with 1 suspicion unsettled" in team.run("audit", code=3).out


def test_one_issue_follows_the_findings(hosted, fake):
    def audit(*sentences):
        hosted.commit({"wiki/entities/borg.md": written("Borg", *sentences)})
        hosted.git("push", "-q", "origin", "main")
        return hosted.json("audit", "--issue", *OFFLINE)["issue"]

    assert audit("Borg is a firm.") == ""
    url = audit("Borg pays @ada a fee of 4% on returns.", "Borg pays @ada a fee of 6% on returns.")
    (issue,) = fake.issues.values()
    assert "fee of 6%" in issue.body and "@ada" not in issue.body and issue.state == "open"
    assert audit("Borg is a company.") == url
    assert [issue.state for issue in fake.issues.values()] == ["closed"]


def test_the_scheduled_run_keeps_the_key_and_the_write_token_apart(hosted, fake, model, tmp_path):
    hosted.run("init", "--action", "acme/wikigate@v1")
    workflow = yaml.safe_load(hosted.read(".github/workflows/wikigate-audit.yml"))
    jobs = workflow["jobs"].values()
    powers = [("secrets." in str(job), "write" in job["permissions"].values()) for job in jobs]
    assert powers == [(True, False), (False, True)]
    stages = re.findall(r"'stage': '(\w+)'", str(workflow))

    model.default["audit"] = answering("Leeds")
    add_managers(hosted, 2)
    hosted.git("push", "-q", "origin", "main")
    runner = Runner(fake, tmp_path / "runner")
    assert "managed by Grace" in runner.job(stages[0]).summary and not fake.writes
    runner.job(stages[1])
    (issue,) = fake.issues.values()
    assert "Leeds depot is managed by Grace" in issue.body and "York" not in issue.body


@pytest.mark.parametrize(("hub_links", "is_audited"), [(2, True), (9, False)])
def test_an_ingest_audits_a_heavily_linked_page(team, model, hub_links, is_audited):
    model.default["audit"] = answering("Grace")
    file_depots(team)
    team.set_contract(audit={"hub_links": hub_links})
    by_hand = f"\n{SHORTER_NOTICE}\n\nNorthwind Freight is managed by Grace.\n"
    source = "Northwind Freight is managed by Ada.\nNorthwind Freight owns a depot in Hull.\n"
    team.commit({HALDEN: team.read(HALDEN) + by_hand, "raw/more.md": source})
    (report,) = team.json("ingest")["changes"]
    record, review = report["record"], team.run("review").out
    assert bool(record["audit"]) == is_audited == ("AUDIT" in review)
    assert record["usage"]["calls"] == len(model.requests) - len(model.asked("audit"))
    if is_audited:
        assert NOTICE in review and SHORTER_NOTICE in review and "managed by Grace" in review
        assert record["audit"]["usage"]["calls"] == len(model.asked("audit")) == 1
        assert "The audit, apart from that: 1 call" in review
        team.run("merge")
        assert "Hull" in team.read(NORTHWIND)
