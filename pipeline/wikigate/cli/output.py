"""Results go to stdout, as text or JSON; progress, warnings and errors go to stderr."""

import dataclasses
import json
import logging
import os
import re
import shutil
import sys
import traceback
from collections.abc import Iterable
from typing import Any, TextIO

from wikigate.settings.credentials import concealed

# Escape sequences could redraw a terminal, and `::` or `##[` starts a command to an Actions runner.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_RUNNER_COMMAND = re.compile(r"(^\s*:|##)(?=:|\[)", re.MULTILINE)


def inert(text: str) -> str:
    text = _CONTROL.sub("\ufffd", concealed(text))
    return _RUNNER_COMMAND.sub("\\1\u200b", text) if os.environ.get("GITHUB_ACTIONS") else text


class ProgressFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return inert(record.getMessage())


def show_crash(kind: object, error: BaseException, trace: object) -> None:
    """A bug's traceback may quote a source or a key, like any other message."""
    _write(sys.stderr, inert("".join(traceback.format_exception(error)).rstrip()))


def _as_json(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        is_terminal = sys.stdout.isatty()
        self.width = min(shutil.get_terminal_size().columns, 110) if is_terminal else None
        self.colour = is_terminal and not os.environ.get("NO_COLOR")

    def result(self, data: object, lines: Iterable[str]) -> None:
        if self.as_json:
            print(concealed(json.dumps(data, default=_as_json, indent=2)))
            return
        for line in lines:
            # Bold is the one escape sequence that wikigate's own text may hold.
            pieces = re.split(r"(\x1b\[[01]m)", line) if self.colour else [line]
            _write(sys.stdout, "".join(p if i % 2 else inert(p) for i, p in enumerate(pieces)))

    def warn(self, message: str) -> None:
        _write(sys.stderr, inert(f"warning: {message}"))

    def error(self, message: str) -> None:
        _write(sys.stderr, inert(f"error: {message}"))

    def fail(self, message: str) -> None:
        self.error(message)
        self.result({"error": message}, [])
