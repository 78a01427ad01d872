import asyncio
import os
import re
import shlex
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.support.reading import ON_TIME, bundle, fill
from tests.support.team import NORTHWIND, page, wikigate
from wikigate import Wiki
from wikigate.cli.arguments import parser
from wikigate.errors import RefusedError, UsageError
from wikigate.mcp.server import reading_server

READING = {"list", "read", "search", "evidence", "lint"}
MEALS = "Halden Foods makes chilled ready meals."
PLAN = {"source": "raw/a.md", "pages": [page("Halden Foods", (6, MEALS), (6, "It has 9 mills."))]}


def started(team, *options):
    arguments = ["-m", "wikigate", "-C", str(team.root), "mcp", *options]
    return {"command": sys.executable, "args": arguments, "env": dict(os.environ)}


def test_the_sdks_client_reads_and_proposes_over_stdio(team):
    before = fill(team).pages()

    async def session():
        async with Client(StdioServerParameters(**started(team, "--allow-propose"))) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            assert team.read("wiki/index.md").strip() in client.instructions
            assert {t.name for t in (await client.list_tools()).tools} == {*READING, "propose"}
            listed = await call("list", type="entity", limit=1, offset=1)
            assert (listed["total"], listed["pages"][0]["path"]) == (2, NORTHWIND)
            hit = (await call("search", query="deliveries"))["hits"][0]
            cited = await call("evidence", path=f"{hit['path']}#L{hit['line']}")
            assert [claim["quotes"][0]["text"] for claim in cited["claims"]] == [ON_TIME]
            assert (await call("evidence", query="meals"))["hits"][0]["snippet"] == MEALS
            assert (await call("read", path="raw/a.md#L6"))["text"] == f"[6] {MEALS}"
            assert NORTHWIND in await call("read", path="Nortwind")
            assert (await call("lint"))["errors"] == 0
            assert "not under raw/" in await call("propose", plan={"source": "AGENTS.md"})
            return await call("propose", plan=PLAN)

    proposed = asyncio.run(session())
    assert (proposed["claims"], proposed["left_out"]) == (1, 1)
    assert team.branches() == [proposed["branch"]] and team.pages() == before


def test_a_pydantic_ai_agent_gets_only_reading_tools_by_default(team):
    ai = pytest.importorskip("pydantic_ai")
    from fastmcp.client.transports import StdioTransport
    from pydantic_ai.mcp import MCPToolset
    from pydantic_ai.models.function import FunctionModel

    def model(messages, info):
        assert {tool.name for tool in info.function_tools} == READING
        last = messages[-1].parts[-1]
        if last.part_kind != "tool-return":
            part = ai.ToolCallPart("search", {"query": last.content})
        elif last.tool_name == "search":
            part = ai.ToolCallPart("read", {"path": last.content["hits"][0]["path"]})
        else:
            part = ai.TextPart(last.content["text"])
        return ai.ModelResponse([part])

    team.write({NORTHWIND: ON_TIME})
    tools = MCPToolset(StdioTransport(**started(team), keep_alive=False), init_timeout=60)
    agent = ai.Agent(FunctionModel(model), toolsets=[tools])
    assert asyncio.run(agent.run("deliveries")).output == ON_TIME


def test_a_long_page_is_cut_with_the_way_to_its_rest(tmp_path):
    lines = [f"Line {number} {'x' * 90}" for number in range(1, 600)]
    server = reading_server(Wiki.open(bundle(tmp_path, {"a.md": "\n".join(lines)})))

    async def read(path):
        async with Client(server) as client:
            return (await client.call_tool("read", {"path": path})).structured_content["text"]

    *first, note = asyncio.run(read("a.md")).split("\n")
    assert first + asyncio.run(read(note.split()[-1].rstrip("]"))).split("\n") == lines


def test_python_lints_and_proposes_once(team):
    wiki = Wiki.open(fill(team).root)
    assert wiki.propose(PLAN, dry_run=True).claim_count == 1 and team.branches() == []
    branch = wiki.propose(PLAN).branch
    with pytest.raises(RefusedError, match=branch):
        wiki.propose(PLAN)
    with pytest.raises(UsageError, match="pagse"):
        wiki.propose({"source": "raw/a.md", "pagse": []})
    on_branch = Wiki.open(f"#{branch}", start=team.root)
    assert MEALS in on_branch.get("Halden Foods").text
    assert {found.severity for found in on_branch.lint()} == {"warning"}
    team.write({NORTHWIND: team.read(NORTHWIND).replace("98.5%", "75%")})
    assert [vars(found) for found in wiki.lint()] == team.json("lint", code=1)["findings"]


def test_every_command_in_the_skill_exists():
    commands = re.findall(r"`wikigate ([^`]+)`", wikigate("skill").out)
    assert len({parser().parse_args(shlex.split(one)).command for one in commands}) > 4


def test_a_name_that_is_not_unicode_fails_no_tool(tmp_path):
    pages = {os.fsdecode(b"\xff/a.md"): "[Gone](gone.md)"}
    server = reading_server(Wiki.open(bundle(tmp_path, pages)))

    async def session():
        async with Client(server) as client:
            calls = {"lint": {}, "read": {"path": "a.md"}}
            return [(await client.call_tool(*call)).structured_content for call in calls.items()]

    linted, read = asyncio.run(session())
    assert read["path"] == "?/a.md" and "?/a.md" in {one["path"] for one in linted["findings"]}
