"""Plays a workflow's jobs through the Action's entry point, with the settings a runner gives."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

from tests.support.team import wikigate


@dataclass
class Job:
    code: int
    log: str
    summary: str
    outputs: dict


class Runner:
    """Only `plan` and `all` get the model's settings, and only `publish` and `all` can write."""

    def __init__(self, fake, folder: Path):
        self.fake, self._folder = fake, folder
        folder.mkdir(exist_ok=True)
        self.handover, self.planning = self._new_folder(), []

    def _new_folder(self):
        return Path(mkdtemp(prefix="job-", dir=self._folder))

    def job(self, stage, code=0, event=None, env=None, workspace=None, **inputs):
        folder, fake = self._new_folder(), self.fake
        files = {name: folder / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for file in files.values():
            file.touch()
        (folder / "event.json").write_text(json.dumps(event or {}))
        settings = {
            **fake.env,
            **{name: str(file) for name, file in files.items()},
            **{f"INPUT_{name.upper()}": str(value) for name, value in inputs.items()},
            **(env or {}),
            "GITHUB_ACTIONS": "true",
            "GITHUB_TOKEN": fake.token if stage in ("publish", "all") else fake.read_token,
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_WORKFLOW_REF": "acme/wiki/.github/workflows/wikigate.yml@refs/heads/main",
            "INPUT_HANDOVER": str(self.handover),
            "XDG_CACHE_HOME": str(folder / "cache"),
        }
        if stage in ("publish", "check"):
            settings |= dict.fromkeys(("WIKIGATE_MODEL", "OPENAI_API_KEY", "OPENAI_BASE_URL"), "")
        with patch.dict(os.environ, settings):
            run = wikigate("-C", workspace or folder, "action", stage, code=code)
        outputs = (line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        summary = files["GITHUB_STEP_SUMMARY"].read_text()
        return Job(run.code, run.out + run.err, summary, {k: json.loads(v) for k, v in outputs})

    def plan(self, code=0, shards=1, **inputs):
        self.handover = self._new_folder()
        return [self.job("plan", code, shard=f"{n + 1}/{shards}", **inputs) for n in range(shards)]

    def run(self, code=0, shards=1, **inputs):
        """The generated workflow, and each run that it starts. Returns the last job."""
        while True:
            started, self.planning = len(self.fake.dispatches), self.plan(code, shards, **inputs)
            job = self.job("publish", **inputs)
            if len(self.fake.dispatches) == started:
                return job
            shards, inputs = 1, {}

    def check(self, pull, code=0):
        ends = {"base": {"ref": pull.base}, "head": {"sha": pull.head}}
        event = {"pull_request": {"number": pull.number, **ends}}
        return self.job("check", code, event, {"GITHUB_HEAD_REF": pull.branch})
