"""What a wiki should hold after any history, worked out from the manual with no wikigate code.

A version of a source is a tuple of sentences, and a removed source is the empty one.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

NEEDS_WORK = ("pending", "changed", "moved", "removed")


class Sentence(NamedTuple):
    subject: str
    goods: str
    figure: int

    def __str__(self):
        return f"{self.subject} stores {self.figure} sacks of {self.goods}."

    def contradicts(self, other):
        return self[:2] == other[:2] and self != other


@dataclass(eq=False)
class Change:
    """`basis` is the version that the wiki held when the change was proposed."""

    path: str
    version: tuple
    basis: tuple
    planned: set = field(default_factory=set)
    dropped: set = field(default_factory=set)
    reworded: set = field(default_factory=set)
    moved_from: str = ""
    undoes: "Change | None" = None


class Expected:
    def __init__(self):
        self.raw = {}
        # By source: the version that the wiki draws on, and the changes that filed from it.
        self.filed, self.filers = {}, {}
        # By source and sentence: the change that put it there.
        self.standing = {}
        self.reworded, self.remarks = set(), []
        self.waiting, self.merged = {}, {}
        self.rejected, self.undone = set(), set()

    def is_open(self, change):
        """Otherwise it is superseded."""
        held = self.filed.get(change.moved_from or change.path, ())
        if change.undoes:
            return held == change.basis
        if self.raw.get(change.path, ()) != change.version:
            return False
        if change.moved_from and change.moved_from in self.raw:
            return False
        is_done = self.filed.get(change.path, ()) == change.version
        return not is_done and (held == change.basis or not change.version)

    def open(self):
        return {branch: change for branch, change in self.waiting.items() if self.is_open(change)}

    def _own_state(self, path):
        version = self.raw.get(path, ())
        proposed = {(c.path, c.version) for c in self.open().values() if not c.undoes}
        if self.filed.get(path) == version:
            return "ingested"
        if (path, version) in proposed:
            return "open"
        is_undone = (path, version) in self.undone and path not in self.filed
        if is_undone or (path, version) in self.rejected:
            return "rejected"
        return "removed" if not version else "changed" if path in self.filed else "pending"

    def moves(self):
        """The old path of each source that holds just what a vanished one held."""
        gone = {
            version: path for path, version in sorted(self.filed.items()) if path not in self.raw
        }
        unfiled = (path for path in sorted(self.raw) if path not in self.filed)
        return {path: gone.pop(self.raw[path]) for path in unfiled if self.raw[path] in gone}

    def states(self):
        moves = self.moves()
        paths = sorted({*self.raw, *self.filed} - {*moves.values()})
        states = {path: self._own_state(path) for path in paths}
        taken = {self.raw.get(p) for p in paths if states[p] in ("ingested", "open", "rejected")}
        for path in paths:
            if states[path] == "pending" and (path in moves or self.raw[path] in taken):
                states[path] = "moved" if path in moves else "copy"
            taken.add(self.raw.get(path))
        return states

    def proposal(self, path):
        version = self.raw.get(path, ())
        if self.states()[path] == "moved":
            return Change(path, version, version, moved_from=self.moves()[path])
        basis = self.filed.get(path, ())
        return Change(path, version, basis, planned={*version} - {*basis})

    def undoable(self):
        """By branch, the source of each merged change that still has a sentence in the wiki."""
        homes = {change: path for (path, _), change in self.standing.items()}
        return {branch: homes[change] for branch, change in self.merged.items() if change in homes}

    def undoing(self, branch):
        path = self.undoable()[branch]
        return Change(path, (), self.filed[path], undoes=self.merged[branch])

    def reject(self, branch):
        change = self.waiting.pop(branch)
        if not change.undoes:
            self.rejected.add((change.path, change.version))

    def merge(self, branch):
        change = self.merged[branch] = self.waiting.pop(branch)
        path = change.path
        if change.undoes:
            self.undone.add((path, change.basis))
            self.filers[path].discard(change.undoes)
            self.standing = {
                key: by for key, by in self.standing.items() if by is not change.undoes
            }
            if not self.filers[path]:
                del self.filed[path]
        else:
            self._follow(change)
        self.reworded &= self.standing.keys()

    def _follow(self, change):
        path, old = change.path, change.moved_from or change.path
        filers = self.filers.pop(old, set())
        self.filed.pop(old, None)
        for sentence in [sentence for source, sentence in self.standing if source == old]:
            filer = self.standing.pop((old, sentence))
            if sentence in change.version:
                self.standing[path, sentence] = filer
        self.reworded = {(path if at == old else at, sentence) for at, sentence in self.reworded}
        if change.version:
            self.filed[path] = change.version
            self.filers[path] = filers if change.moved_from else {*filers, change}
        # A sentence that the wiki has already keeps its wording, and only gains a citation.
        new = change.reworded - {sentence for _, sentence in self.standing}
        self.reworded |= {(path, sentence) for sentence in new}
        for sentence in change.planned - change.dropped:
            self.standing[path, sentence] = change
