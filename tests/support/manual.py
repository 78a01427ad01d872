"""The README, the pages under docs/ and the agents' skill, taken apart for testing."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wikigate.wiki.markup import PARSER

ROOT = Path(__file__).parents[2]
PAGES = [
    "README.md",
    "CHANGELOG.md",
    *sorted(f"docs/{file.name}" for file in ROOT.glob("docs/*.md")),
    "pipeline/wikigate/skills/wikigate/SKILL.md",
]


@dataclass
class Block:
    language: str
    text: str = ""

    @property
    def commands(self):
        """Each as its words. In a `console` block, what has no prompt is output."""
        lines = self.text.replace("\\\n", " ").splitlines()
        if self.language == "console":
            lines = [line[2:] for line in lines if line.startswith("$ ")]
        elif self.language not in ("sh", "bash", "shell"):
            return []
        pieces = (piece for line in lines for piece in re.split(r" && ", _uncommented(line)))
        return [words for words in map(shlex.split, pieces) if words]


def _uncommented(line):
    return re.sub(r"""("[^"]*"|'[^']*')|(?:^|\s)#.*""", lambda found: found[1] or "", line)


@dataclass
class ManualPage:
    text: str
    blocks: list[Block]
    inline_code: list[str]
    links: list[str]


@cache
def read(name):
    page, block = ManualPage((ROOT / name).read_text(encoding="utf-8"), [], [], []), None
    for event in (event for event in PARSER.events(page.text) if isinstance(event, dict)):
        opened = event["Start"] if isinstance(event.get("Start"), dict) else {}
        if kind := opened.get("CodeBlock"):
            block = Block(kind["Fenced"] if isinstance(kind, dict) else "")
            page.blocks.append(block)
        elif event.get("End") == "CodeBlock":
            block = None
        elif block:
            block.text += event["Text"]
        elif "Code" in event:
            page.inline_code.append(event["Code"])
        elif link := opened.get("Link") or opened.get("Image"):
            page.links.append(link["dest_url"])
    return page


def pages_with(*languages):
    return [name for name in PAGES if any(b.language in languages for b in read(name).blocks)]
