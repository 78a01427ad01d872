"""An answer's sentences, before their citations are numbered."""

from dataclasses import dataclass, field

from wikigate.reading.answering.statements import Statement


@dataclass(frozen=True)
class Drafted:
    text: str
    statements: tuple[Statement, ...]


@dataclass
class Reply:
    sentences: list[Drafted] = field(default_factory=list)
    not_covered: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
