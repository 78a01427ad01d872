"""What a workflow asks of the Action. The event that started it decides nothing."""

import re
from dataclasses import dataclass
from pathlib import Path

from wikigate.errors import RefusedError, UsageError
from wikigate.settings import setting
from wikigate.workflows.standing.ledger import Ledger


@dataclass(frozen=True)
class Inputs:
    """`shard` is (index, count) among the planning jobs of one run."""

    sources: str
    batch: bool
    backfill: bool
    dry_run: bool
    retry: bool
    shard: tuple[int, int]

    @classmethod
    def from_environment(cls) -> "Inputs":
        shard = re.fullmatch(r"(\d{1,3})/(\d{1,3})", setting("INPUT_SHARD") or "1/1")
        if not shard or not 1 <= int(shard[1]) <= int(shard[2]):
            raise UsageError("The input shard must look like 2/4, for the second of four jobs.")
        return cls(
            sources=setting("INPUT_SOURCES"),
            batch=_switch("batch"),
            backfill=_switch("backfill"),
            dry_run=_switch("dry-run"),
            retry=_switch("retry"),
            shard=(int(shard[1]) - 1, int(shard[2])),
        )


def _switch(name: str) -> bool:
    value = setting(f"INPUT_{name.upper().replace('-', '_')}").lower()
    if value not in ("", "true", "false"):
        raise UsageError(f"The input {name} must be true or false.")
    return value == "true"


def handover_folder() -> Path:
    if not (folder := setting("INPUT_HANDOVER")):
        raise UsageError("The stages plan and publish need the input handover, a folder.")
    return Path(folder)


def named_sources(ledger: Ledger, text: str) -> list[str]:
    """Files or folders of the base branch, one to a line or between commas. Never other files."""
    sources = ledger.workspace.layout.sources

    def matching(name: str) -> list[str]:
        name = name.strip("` \t").removeprefix("./").rstrip("/")
        starts = (f"{name}/", f"{sources}/{name}/")
        return [path for path in ledger.blobs if f"{path}/".startswith(starts)]

    found = set()
    for line in text.splitlines():
        for name in filter(str.strip, [line] if matching(line) else line.split(",")):
            if not (paths := matching(name)):
                raise RefusedError(f"{name.strip()} is not in {sources}/. Check the name.")
            found.update(paths)
    return sorted(found)
