"""A job that is about to run, to be replayed under one fault after another."""

import os
import re
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from itertools import product
from random import Random
from tempfile import mkstemp

import pygit2

from tests.support.faults.worker import Worker
from tests.support.forge.routes import ROUTES
from tests.support.forge.runner import Job
from tests.support.forge.scenes import replies_on
from wikigate.forges.git import Repository
from wikigate.forges.state import State

_VARYING = re.compile(r"(?<=\nDone\.).*|\d{4}-\d\d-\d\dT[\d:.+]+Z?|<!-- wikigate (said )?\S+ -->")
BY_HAND = "<!-- Checked by hand. -->\n"
_REMEMBERED = ("pulls", "issues", "statuses", "moves", "dispatches")
# Writes to the cache, and objects that no ref names yet.
_UNSEEN = re.compile(r" cache\b|/objects/tmp")


def assert_clear(run, *codes):
    """It ended with one of these exit codes, and if it failed, it said so and what to do."""
    log = run.log if isinstance(run, Job) else run.out + run.err
    assert run.code in codes, log
    assert "Traceback" not in log
    if run.code:
        assert re.search(r"(?is)(error: |Failed: |left alone).*\b(again|check|see|run)\b", log), log


class Scene:
    """`job` runs the command, and `again` is what a user or the next event does after a failure.

    `effects` and `expected` come from a run with no fault.
    """

    def __init__(self, name, folder, team, model, fake, job, again):
        self.name = name
        self.team, self.model, self.fake, self.job, self.again = team, model, fake, job, again
        self.folder, self._saved = folder, folder.with_name("saved")
        self._folders = [folder, *([fake.bare] if fake else [])]
        (folder / "requests").mkdir()
        for source in self._folders:
            shutil.copytree(source, self._saved / source.name)
        self._state = {name: deepcopy(getattr(fake, name)) for name in _REMEMBERED if fake}
        self.before = self.outcome()
        model.on_request = lambda request: self._note(f"model {request.kind}")
        if fake:
            fake.requests.clear()
            fake.on_request(self._note_write)
        # The first run also imports what every later child needs.
        assert_clear(job(), 0)
        self.again()
        self.expected = self.outcome()
        assert self.expected != self.before

    @cached_property
    def effects(self):
        self.rewind()
        with Worker(self.job, self.folder) as worker:
            effects = list(worker.effects())
            assert_clear(worker.finish(), 0)
        return effects

    def _note(self, name):
        os.close(mkstemp(prefix=re.sub(r"\W+", "-", name) + ".", dir=self.folder / "requests")[0])

    def _note_write(self, request):
        if request.route == "git push" or (request.route in ROUTES and request.method != "GET"):
            self._note(request.route)

    def first(self, matching):
        return next(n for n, effect in enumerate(self.effects) if re.fullmatch(matching, effect))

    def sample(self, faults):
        """Pairs of a fault and an effect's number. A sample has the first fault and one other."""
        if wanted := os.environ.get("WIKIGATE_TEST_FAULTS"):
            chosen = [fault for fault in faults if wanted in ("all", fault.__name__)]
            return list(product(chosen, range(len(self.effects))))
        random = Random(self.name)
        moments = [n for n, effect in enumerate(self.effects) if not _UNSEEN.search(effect)]
        return [(fault, random.choice(moments)) for fault in (faults[0], random.choice(faults[1:]))]

    def rewind(self):
        for folder in self._folders:
            shutil.rmtree(folder)
            shutil.copytree(self._saved / folder.name, folder)
        if self.fake:
            vars(self.fake).update(deepcopy(self._state))
            self.fake.git.repo = pygit2.Repository(self.fake.bare)
        self.mend()
        self.model.requests.clear()

    def mend(self):
        for queue in self.model.queued.values():
            queue.clear()
        if self.fake:
            self.fake.mend()

    @contextmanager
    def stopped_at(self, moment):
        """The job from its start, standing just after this effect."""
        self.rewind()
        with Worker(self.job, self.folder) as worker:
            seen = [effect for _, effect in zip(range(moment + 1), worker.effects(), strict=False)]
            try:
                yield worker
            except BaseException as failure:
                failure.add_note(f"The fault was at effect {moment}: {seen[-1]}")
                raise

    def assert_recovers(self):
        """The base is as it was or as it should be, and the next run does all of the job, once."""
        self.mend()
        self.assert_intact()
        assert self._base() in (self.before["base"], self.expected["base"])
        self.again()
        assert self.outcome() == self.expected
        self.team.assert_sound()

    def assert_intact(self):
        for repository in (self.team.root, *([self.fake.bare] if self.fake else [])):
            done = subprocess.run(["git", "-C", repository, "fsck"], capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr

    def _repository(self):
        return Repository(self.fake.bare if self.fake else self.team.root)

    def _base(self):
        repository = self._repository()
        return _texts(repository, repository.resolve("main"))

    def outcome(self):
        """What people can see, without times."""
        repository = self._repository()
        branches = repository.tips("refs/heads/wikigate/")
        found = {
            "base": self._base(),
            "branches": {name: _texts(repository, tip) for name, tip in branches.items()},
            "events": Counter((event.kind, event.change) for event in State(repository).events()),
        }
        if fake := self.fake:
            found["pulls"] = sorted(
                (pull.branch, pull.state, sorted(pull.labels), _said(pull), _gate(fake, pull))
                for pull in fake.pulls.values()
            )
            found["issues"] = [(i.state, i.body, _said(i)) for i in fake.issues.values()]
        return found


def _texts(repository, commit):
    """Each page, and of each record the decisions."""
    snapshot = repository.snapshot(commit)
    files = {path: snapshot.read(path).decode().replace(BY_HAND, "") for path in snapshot.files("")}
    return {
        path: re.findall("action: .*", text) if path.endswith(".yaml") else _VARYING.sub("", text)
        for path, text in files.items()
    }


def _said(thread):
    """A run that dies just after a merge never says so, which the pull request itself does."""
    return [_VARYING.sub("", text) for text in replies_on(thread) if "\nMerged.\n" not in text]


def _gate(fake, pull):
    return [status.state for status in fake.statuses[pull.head].values()]
