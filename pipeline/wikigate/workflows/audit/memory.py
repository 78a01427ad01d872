"""What earlier audits worked out. Only a cache: without it, the work is done again."""

import os
from contextlib import suppress

from platformdirs import user_cache_path
from pydantic import BaseModel, ValidationError

from wikigate.version import __version__
from wikigate.wiki.layout import short_hash
from wikigate.workflows.audit.examining import Examination


class _Kept(BaseModel):
    rules: str = ""
    pages: dict[str, Examination] = {}
    answers: dict[str, bool] = {}


class Memory:
    """`answers` are a model's, by a hash of its name and the question, so they outlive moves."""

    def __init__(self, repository: str, contract_digest: str) -> None:
        self._file = user_cache_path("wikigate") / "audits" / f"{short_hash(repository)}.json"
        self._rules, kept = f"{__version__} {contract_digest}", _Kept()
        with suppress(OSError, ValidationError):
            kept = _Kept.model_validate_json(self._file.read_bytes())
        self.pages = kept.pages if kept.rules == self._rules else {}
        self.answers = kept.answers

    def save(self) -> None:
        kept = _Kept(rules=self._rules, pages=self.pages, answers=self.answers)
        with suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            draft = self._file.with_suffix(f".{os.getpid()}")
            draft.write_bytes(kept.model_dump_json().encode())
            draft.replace(self._file)
