"""Other people's OKF tools accept what wikigate writes."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.model import plan
from tests.support.team import Team, page, wikigate

TOOLS = os.environ.get("WIKIGATE_TEST_OKF_TOOLS")
LOAD = """
import sys
from pydantic_ai_okf import Bundle

bundle = Bundle(sys.argv[1])
assert bundle.validate() == [], bundle.validate()
print(len(bundle.concept_ids))
"""


@pytest.mark.skipif(not TOOLS, reason="WIKIGATE_TEST_OKF_TOOLS is not set")
def test_okf_parser_and_pydantic_ai_okf_accept_the_wiki(tmp_path, model):
    wikigate("demo", tmp_path / "demo", "--model", "offline")
    team, text = Team(tmp_path / "demo"), '北风货运 costs $4: [cheap] & "cheerful".'
    team.run("merge")
    model.queued["plan"].append(
        plan(page("北风货运", (2, text), description=text), questions=["Is it cheap?"])
    )
    team.ingest_and_merge({"raw/a b #1.txt": text, "raw/depot-inspection.pdf": None})
    pages = [path for path in team.pages() if not path.endswith(("index.md", "log.md"))]

    def output(tool, *arguments):
        command = [Path(TOOLS) / tool, *arguments, team.root / "wiki"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    checked = output("okf-parser", "check")
    assert (checked["conformant"], checked["diagnostics"]) == (True, [])
    assert checked["concept_count"] == output("python", "-c", LOAD) == len(pages)
