"""`read`, `search` and `ask`. This module cannot reach the code that writes."""

from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wikigate.cli.output import Output
from wikigate.phrases import clipped, counted
from wikigate.reading.reader import Reader
from wikigate.settings import setting

if TYPE_CHECKING:
    from wikigate.reading.answering.answer import Answer, Citation
    from wikigate.reading.browsing import Document, Topic
    from wikigate.reading.searching.search import Hit


def _reader(options: Namespace) -> Reader:
    return Reader.open(*options.wikis, start=options.folder)


def _embeddings(options: Namespace) -> str | None:
    chosen = setting("WIKIGATE_EMBEDDINGS")
    return chosen or ("local" if options.semantic else None)


def _place(options: Namespace, found: "Topic | Hit | Citation") -> str:
    """As `read` takes it."""
    return f"{found.wiki}:{found.path}" if len(options.wikis) > 1 else found.path


def _marks(found: "Topic | Hit") -> str:
    marks = [found.type, found.trust.replace("unverified", ""), "stale" * found.stale]
    return f" ({', '.join(filter(None, marks))})" * any(marks)


def run_read(options: Namespace, output: Output) -> int:
    from wikigate.reading.browsing import NotFoundError

    reader, name = _reader(options), " ".join(options.name)
    try:
        if not name:
            topics = reader.list(types=options.type, tags=options.tag, trust=options.trust)
            output.result({"pages": topics}, _listing(options, topics))
        elif options.quotes:
            claims = reader.evidence(name)
            lines = [line for claim in claims for line in _cited(options, claim)]
            output.result({"claims": claims}, lines or ["It cites no lines of a source."])
        else:
            document = reader.get(name)
            output.result(document, _document(document))
    except NotFoundError as miss:
        output.error(str(miss))
        output.result({"error": str(miss), "suggestions": miss.suggestions}, [])
        return miss.exit_code
    return 0


def _listing(options: Namespace, topics: "list[Topic]") -> Iterator[str]:
    for topic in topics:
        about = f": {clipped(topic.description, 120)}" * bool(topic.description)
        yield f"{_place(options, topic)}  {topic.title}{_marks(topic)}{about}"
    yield f"{counted(len(topics), 'page')}."


def _document(document: "Document") -> list[str]:
    lines = document.text.replace("\r\n", "\n").rstrip("\r\n").split("\n")
    if document.is_evidence:
        return [f"{number:>4}  {line}" for number, line in enumerate(lines, document.first_line)]
    return lines


def run_search(options: Namespace, output: Output) -> int:
    hits = _reader(options).search(
        " ".join(options.query),
        limit=options.limit,
        types=options.type,
        tags=options.tag,
        trust=options.trust,
        evidence=options.evidence,
        embeddings=_embeddings(options),
    )
    lines = [
        f"{_place(options, hit)}:{hit.line}  {hit.title}{_marks(hit)}\n    {hit.snippet}"
        for hit in hits
    ]
    output.result({"hits": hits}, lines or ["Nothing matches."])
    return 0


def run_ask(options: Namespace, output: Output) -> int:
    answer = _reader(options).ask(
        " ".join(options.question),
        model=options.model,
        not_found=options.not_found,
        embeddings=_embeddings(options),
    )
    for warning in answer.warnings:
        output.warn(warning)
    output.result(answer, _answered(options, answer))
    return int(not answer.found)


def _answered(options: Namespace, answer: "Answer") -> Iterator[str]:
    yield answer.answer
    if not answer.found:
        return
    yield ""
    for number, citation in enumerate(answer.citations, 1):
        yield f"[{number}] " + "\n".join(_cited(options, citation))
    for sides in answer.contradictions:
        yield f"\nSources disagree, on {_place(options, sides[0])}:"
        yield from (f"  - {side.statement}" for side in sides)
    yield from (f"\nOut of date: {why}" for why in answer.stale)
    yield from (f"\nNot covered: {part}" for part in answer.not_covered)


def _cited(options: Namespace, citation: "Citation") -> Iterator[str]:
    from wikigate.wiki.claims import anchor

    said = citation.title if options.command == "ask" else citation.statement
    yield f"{_place(options, citation)}:{citation.line}  {said}"
    for quote in citation.quotes:
        if quote.lines:
            place = quote.source + anchor(quote.lines[0], quote.lines[-1])
            yield f"    {place}{f' ({quote.position})' * bool(quote.position)}: “{quote.text}”"
        else:
            yield f"    {quote.source}: the cited lines are missing"
