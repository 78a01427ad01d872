"""A wiki's repository, driven as a user drives it: by the command line and by git."""

import io
import json
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import yaml

from wikigate.cli.main import main

AGREEMENT = """\
# Freight agreement

Northwind Freight signed a three-year agreement with Halden Foods on 4 March 2026.
Northwind Freight requires 90 days' written notice to end the agreement.

Northwind Freight must complete 98.5% of deliveries on time.
Halden Foods makes chilled ready meals.
"""
MEMO = (
    "# Renewal memo\n\nNorthwind Freight requires 60 days' written notice to end the agreement.\n"
)
NORTHWIND = "wiki/entities/northwind-freight.md"


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def wikigate(*arguments, code=0):
    """Runs a command in this process. `code=None` accepts any exit code."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        result = Run(
            main([str(argument) for argument in arguments]), out.getvalue(), err.getvalue()
        )
    assert code in (None, result.code), f"exit {result.code}\n{result.out}\n{result.err}"
    return result


def page(title, *claims, **fields):
    """A plan's page. Each claim is (line, text), with a dict of further keys if need be."""
    planned = [{"lines": [line], "text": text, **dict(*more)} for line, text, *more in claims]
    return {"title": title, "type": "Entity", "claims": planned, **fields}


class Team:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def start(cls, root):
        wikigate("init", root)
        return cls(root)

    def run(self, *arguments, code=0):
        return wikigate("-C", self.root, *arguments, code=code)

    def json(self, *arguments, code=0):
        return self.run(*arguments, "--output", "json", code=code).json

    def git(self, *arguments):
        done = subprocess.run(
            ["git", "-C", self.root, *arguments], capture_output=True, check=False
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode("utf-8", "surrogateescape")

    def write(self, files):
        """None deletes a file."""
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-qm", "Edit by hand")

    def read(self, path, ref=None):
        return (
            self.git("show", f"{ref}:{path}") if ref else (self.root / path).read_bytes().decode()
        )

    def edit(self, branch, path, old, new):
        """A reviewer's commit on a branch."""
        self.git("switch", "-q", branch)
        text = self.read(path)
        assert old in text
        self.commit({path: text.replace(old, new)})
        self.git("switch", "-q", "main")

    def line(self, path, ref, containing):
        return next(line for line in self.read(path, ref).splitlines(True) if containing in line)

    def set_contract(self, **settings):
        contract = yaml.safe_load(self.read("schema/contract.yaml"))
        self.commit({"schema/contract.yaml": yaml.safe_dump(contract | settings)})

    def apply(self, source, *pages):
        """Returns the change's report."""
        plan = self.root.parent / "plan.json"
        plan.write_text(json.dumps({"source": source, "pages": pages}))
        return self.json("apply", plan)["changes"][0]

    def branches(self):
        return self.git("branch", "--list", "wikigate/*", "--format=%(refname:short)").split()

    def states(self):
        return {source["path"]: source["state"] for source in self.json("status")["sources"]}

    def pages(self, ref="main"):
        """The text of every page, index and log."""
        paths = self.git("ls-tree", "-rz", "--name-only", ref, "wiki").split("\0")
        return {path: self.read(path, ref) for path in paths if path.endswith(".md")}

    def ingest_and_merge(self, files, *options):
        self.commit(files)
        for change in self.json("ingest", *options)["changes"]:
            self.run("merge", change["branch"])

    def assert_sound(self):
        errors = [f for f in self.json("lint", code=None)["findings"] if f["severity"] == "error"]
        assert errors == []
        assert self.git("status", "--porcelain") == ""
