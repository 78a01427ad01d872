"""Which pages of the newer tree continue which of the older, worked out from the files alone."""

import posixpath
from collections import defaultdict

from wikigate.checks.gate.diff import Diff
from wikigate.wiki.page import Page


class Lineage:
    """`moved` and `superseded` go from old path to new, `split` from a new page to its origin.

    A wrong guess here cannot let anything through: it only decides where content is looked for.
    """

    def __init__(self, diff: Diff) -> None:
        self._diff = diff
        self.old = {old.path: old for old, _ in diff.pages() if diff.base.exists(old.path)}
        self.new = {new.path: new for _, new in diff.pages() if diff.head.exists(new.path)}
        self.moved = self._moves()
        self.superseded = {
            path: successor
            for path, page in self.new.items()
            if path in self.old and not self.old[path].is_retired
            if page.is_retired and (successor := page.successor)
        }
        created = self.new.keys() - self.old.keys() - set(self.moved.values())
        self.split = {path: self._origin(self.new[path]) for path in sorted(created)}
        self._next = {**self._folder_moves(), **self.split, **self.superseded, **self.moved}

    def family(self, path: str) -> str:
        """One name for all the files among which content may have moved."""
        return self._next.get(path, path)

    def _moves(self) -> dict[str, str]:
        came = defaultdict(list)
        for path, page in self.new.items():
            for name in (page.title, *page.texts("aliases")) if path not in self.old else ():
                came[name].append(path)
        moves: dict[str, str] = {}
        taken: set[str] = set()
        for path in sorted(self.old.keys() - self.new.keys()):
            old = self.old[path]
            if found := [other for other in came[old.title] if other not in taken]:
                moves[path] = max(found, key=lambda other: _likeness(old, self.new[other]))
                taken.add(moves[path])
        return moves

    def _origin(self, page: Page) -> str:
        def given(path: str) -> int:
            return len((_said(self.old[path]) - _said(self.new[path])) & _said(page))

        linking = [
            p for p in self.old.keys() & self.new.keys() if page.path in self.new[p].linked_paths
        ]
        return max(
            sorted(linking), key=lambda p: (given(p), p in page.linked_paths), default=page.path
        )

    def _folder_moves(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for old, new in self.moved.items():
            indexes = [posixpath.join(posixpath.dirname(path), "index.md") for path in (old, new)]
            if not self._diff.head.exists(indexes[0]):
                found |= {indexes[0]: indexes[1], posixpath.dirname(old): posixpath.dirname(new)}
        return found


def _said(page: Page) -> set[str]:
    return {statement.text for statement in page.statements}


def _likeness(old: Page, new: Page) -> tuple[bool, int]:
    same_name = posixpath.basename(old.path) == posixpath.basename(new.path)
    return same_name, len(_said(old) & _said(new))
