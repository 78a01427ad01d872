"""What `ask` returns."""

from dataclasses import dataclass

from wikigate.reading.citations import Quote


@dataclass(frozen=True)
class Citation:
    """A statement at one line of a page, and the source lines that the page cites for it."""

    wiki: str
    path: str
    title: str
    line: int
    statement: str
    quotes: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class Sentence:
    """`citations` are places in the answer's list, counted from 1."""

    text: str
    citations: tuple[int, ...]


@dataclass(frozen=True)
class Answer:
    """`answer` is the sentences with their marks, or the fixed sentence if nothing was found.

    Each of `contradictions` holds the statements that disagree. `stale` says which pages or
    sources are out of date, and `not_covered` which parts of the question remain open.
    """

    question: str
    found: bool
    answer: str
    citations: tuple[Citation, ...] = ()
    not_covered: tuple[str, ...] = ()
    contradictions: tuple[tuple[Citation, ...], ...] = ()
    stale: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    model: str = ""
