"""Evidence: a source as numbered lines, which is all that a claim may cite."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

_POSITION_LABELS = {"@page": "p. ", "@slide": "slide ", "@sheet": "sheet ", "@time": ""}


def blob_id(data: bytes) -> str:
    """The id that git gives to this content."""
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def unescaped(line: str) -> str:
    """Source text that starts with `@` is stored behind a backslash."""
    return line[1:] if line.startswith("\\") and line.lstrip("\\").startswith("@") else line


@dataclass(frozen=True)
class Evidence:
    """`lines[0]` is line 1, `@source PATH BLOB_ID`. The other fields are set by extraction only."""

    lines: tuple[str, ...]
    reader: str = ""
    warnings: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()

    @classmethod
    def parse(cls, stored: str) -> "Evidence":
        return cls(tuple(stored.replace("\r\n", "\n").removesuffix("\n").split("\n")))

    def at(self, path: str, blob: str) -> "Evidence":
        """The same lines, for a source with another path or blob id."""
        return replace(self, lines=(f"@source {path} {blob}", *self.lines[1:]))

    def serialize(self) -> str:
        return "\n".join(self.lines) + "\n"

    @property
    def path(self) -> str:
        return self.lines[0].removeprefix("@source ").rpartition(" ")[0]

    @property
    def blob(self) -> str:
        return self.lines[0].rpartition(" ")[2]

    def is_citable(self, number: int) -> bool:
        return 1 <= number <= len(self.lines) and not self.lines[number - 1].startswith("@")

    def citable(self) -> list[int]:
        return [number for number in range(1, len(self.lines) + 1) if self.is_citable(number)]

    def text(self, number: int) -> str:
        return unescaped(self.lines[number - 1])

    def quote(self, numbers: Iterable[int]) -> str:
        return " ".join(self.text(number) for number in numbers if self.is_citable(number))

    def position(self, number: int) -> str:
        """Where a reader finds the line in the source, such as `p. 3`; empty if unknown."""
        return self._positions[number - 1]

    @cached_property
    def _positions(self) -> list[str]:
        positions, current = [], ""
        for line in self.lines:
            marker, _, value = line.partition(" ")
            if marker in _POSITION_LABELS:
                current = _POSITION_LABELS[marker] + value
            positions.append(current)
        return positions
