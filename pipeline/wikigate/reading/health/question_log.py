"""The questions asked on this machine. The log lies outside the repository and is never sent."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from platformdirs import user_state_path

from wikigate.reading.opening.library import OpenWiki
from wikigate.settings import setting
from wikigate.settings.credentials import concealed
from wikigate.wiki.layout import short_hash


@dataclass(frozen=True)
class Asked:
    """`at` is an ISO instant in UTC, and `pages` are the paths that the answer cited."""

    at: str
    question: str
    found: bool
    pages: tuple[str, ...]


def log_file(wiki: OpenWiki) -> Path:
    """One file for all the refs of a wiki. WIKIGATE_QUESTION_LOG names another folder."""
    folder = setting("WIKIGATE_QUESTION_LOG") or user_state_path("wikigate") / "questions"
    return Path(folder, f"{short_hash(wiki.home, length=16)}.jsonl")


def _is_off() -> bool:
    return setting("WIKIGATE_QUESTION_LOG").lower() == "off"


def record_question(wiki: OpenWiki, question: str, found: bool, pages: Iterable[str] = ()) -> None:
    """A log that cannot be written never costs the answer."""
    if _is_off():
        return
    now = datetime.now(UTC).isoformat(timespec="seconds")
    asked = Asked(now, concealed(question), found, tuple(pages))
    file = log_file(wiki)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with file.open("ab", buffering=0) as log:
            log.write(f"{json.dumps(vars(asked))}\n".encode())


def read_questions(wiki: OpenWiki) -> list[Asked]:
    """Oldest first. A line that a crash cut short is passed over."""
    file, questions = log_file(wiki), []
    for line in file.read_bytes().splitlines() if file.is_file() and not _is_off() else ():
        with suppress(ValueError, KeyError, TypeError):
            row = json.loads(line)
            questions.append(Asked(row["at"], row["question"], row["found"], tuple(row["pages"])))
    return questions
