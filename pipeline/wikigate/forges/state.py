"""What never merges: rejections and failures, on the branch `wikigate-state`.

Each event is a file of its own that is never edited, so two copies of the branch join by union.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal

import yaml
from pydantic import Field

from wikigate.contract.forms import Form, read_form
from wikigate.forges.git import LOCAL, REMOTE, Commit, MovedError, Repository
from wikigate.settings.credentials import concealed
from wikigate.wiki.layout import short_hash
from wikigate.wiki.snapshot import Edits, GitSnapshot, read_text

STATE_BRANCH = "wikigate-state"


class Span(Form):
    """Some lines of one version of a source. A removed source has no blob."""

    path: str
    blob: str = ""
    lines: tuple[int, int] = (0, 0)
    total_lines: int = 0


class Event(Form):
    format: int = 1
    kind: Literal["rejected", "reopened", "superseded", "failed", "unreadable", "pulls-read"]
    at: str = Field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="microseconds"))
    change: str = ""
    sources: tuple[Span, ...] = ()
    by: str = ""
    pull: int = Field(default=0, description="Set once the pull request is known to be closed.")
    reason: str = ""


class State:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._read: dict[str, Event] = {}

    def _copies(self) -> list[Commit]:
        tips = (self._repository.tip(prefix + STATE_BRANCH) for prefix in (LOCAL, REMOTE))
        return [tip for tip in tips if tip]

    def _files(self) -> dict[str, GitSnapshot]:
        snapshots = map(self._repository.snapshot, self._copies())
        return {path: snapshot for snapshot in snapshots for path in snapshot.files("")}

    def events(self) -> list[Event]:
        files = {path: copy for path, copy in self._files().items() if path.startswith("events/")}
        for path in files.keys() - self._read.keys():
            self._read[path] = read_form(Event, read_text(files[path], path) or "", path)
        events = sorted((self._read[path] for path in files), key=lambda event: event.at)
        # Reopening a pull request takes back what closed it.
        reopened = {event.change: event.at for event in events if event.kind == "reopened"}
        return [event for event in events if event.at > reopened.get(event.change, "")]

    def add(self, *events: Event) -> None:
        """A verdict that another worker has just noted is not noted again."""

        def unnoted() -> Edits:
            verdicts = {(e.kind, e.change) for e in events if e.kind in ("rejected", "superseded")}
            noted = verdicts and verdicts & {(e.kind, e.change) for e in self.events()}
            return dict(_file_of(e) for e in events if (e.kind, e.change) not in noted)

        self._add(unnoted, f"Note: {', '.join(sorted({event.kind for event in events}))}")

    def add_report(self, text: str) -> str:
        """Keeps a review that is too long for a pull request, and returns its path."""
        path = f"reports/{short_hash(text, length=12)}.md"
        if path not in self._files():
            self._add(lambda: {path: text.encode()}, "Keep a full review")
        return path

    def report(self, path: str) -> str:
        snapshot = self._files().get(path)
        return (read_text(snapshot, path) if snapshot else None) or ""

    def unpushed(self) -> Commit | None:
        """A commit that holds every event and follows the remote's copy, if that lacks any."""
        repository, remote = self._repository, self._repository.tip(REMOTE + STATE_BRANCH)
        pushed = repository.snapshot(remote).files("") if remote else {}
        if self._files().keys() <= pushed.keys():
            return None
        local = repository.tip(LOCAL + STATE_BRANCH)
        if local and (remote is None or repository.contains(local, remote)):
            return local
        return self._commit({}, "Join the events of two clones", local)

    def _add(self, files: Callable[[], Edits], message: str) -> None:
        while True:
            # Each lost race is another worker's finished commit, so this ends.
            with suppress(MovedError):
                expected = self._repository.tip(LOCAL + STATE_BRANCH)
                if added := files():
                    self._commit(added, message, expected)
                return

    def _commit(self, added: Edits, message: str, expected: Commit | None) -> Commit:
        repository, copies = self._repository, self._copies()
        if len(copies) == 2 and repository.contains(*copies):
            copies.pop()
        base = repository.snapshot(copies[0]) if copies else None
        missing = {
            path: other.read(path)
            for other in map(repository.snapshot, copies[1:])
            if base
            for path in other.changed_since(base)
            if not base.exists(path)
        }
        commit = repository.commit(repository.edited(base, {**missing, **added}), copies, message)
        repository.move(LOCAL + STATE_BRANCH, commit, expected)
        return commit


def _file_of(event: Event) -> tuple[str, bytes]:
    fields = event.model_dump(mode="json") | {"reason": concealed(event.reason)}
    data = {key: value for key, value in fields.items() if value}
    text = yaml.safe_dump(data, sort_keys=False, allow_unicode=True)
    name = short_hash(text, length=12)
    return f"events/{name[:2]}/{name}.yaml", text.encode()
