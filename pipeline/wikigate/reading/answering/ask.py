"""From a question to an answer, with its citations, contradictions and staleness."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wikigate.errors import UsageError
from wikigate.phrases import clipped
from wikigate.reading.answering.answer import Answer, Sentence
from wikigate.reading.answering.drafts import Drafted, Reply
from wikigate.reading.answering.extracting import extract_answer
from wikigate.reading.answering.statements import Statement, open_disputes
from wikigate.reading.citations import source_fate
from wikigate.reading.health.question_log import record_question
from wikigate.reading.opening.library import OpenWiki
from wikigate.settings import setting
from wikigate.wiki.markup import one_line
from wikigate.wiki.page import DISPUTE_OPENING, Page
from wikigate.wiki.page_info import PageInfo

LONGEST_QUESTION = 2000


def ask(
    wikis: OpenWiki | Sequence[OpenWiki],
    question: str,
    model: str | None = None,
    not_found: str | None = None,
    embeddings: str | None = None,
    log: bool = True,
) -> Answer:
    """`model` defaults to WIKIGATE_MODEL, and `not_found` to the contract's sentence.

    Pass `log=False` for a question that no reader asked.
    """
    wikis, question = [wikis] if isinstance(wikis, OpenWiki) else wikis, one_line(question)
    if not question or len(question) > LONGEST_QUESTION:
        raise UsageError(f"Ask a question of 1 to {LONGEST_QUESTION:,} characters.")
    model = model or setting("WIKIGATE_MODEL")
    reply = _reply(wikis, question, model, embeddings)
    if reply.sentences:
        answer = _assembled(question, reply)
    else:
        sentence = not_found or _fixed_sentence(wikis[0])
        answer = Answer(question, False, sentence, not_covered=(question,))
    for wiki in wikis if log else ():
        pages = (cited.path for cited in answer.citations if cited.wiki == wiki.name)
        record_question(wiki, question, answer.found, dict.fromkeys(pages))
    return replace(answer, warnings=(*reply.warnings, *answer.warnings), model=model)


def _reply(wikis: Sequence[OpenWiki], question: str, model: str, embeddings: str | None) -> Reply:
    if not model:
        raise UsageError(
            "No model is chosen. Set WIKIGATE_MODEL and OPENAI_API_KEY (or OPENAI_BASE_URL), "
            "or pass `--model offline` for an answer in the wiki's own sentences."
        )
    if model.casefold() == "offline":
        return extract_answer(wikis, question, embeddings)
    from wikigate.planning.model import Model
    from wikigate.reading.answering.composing import compose_answer

    return compose_answer(wikis, question, embeddings, Model.named(model))


def _fixed_sentence(wiki: OpenWiki) -> str:
    from wikigate.contract.model import NOT_FOUND

    return wiki.contract.not_found if wiki.contract else NOT_FOUND


def _assembled(question: str, reply: Reply) -> Answer:
    drafted = list({sentence.text: sentence for sentence in reply.sentences}.values())
    disputes = _disputes([note for sentence in drafted for note in sentence.statements])
    # An answer never gives one side alone, whatever a model chose to say.
    for side in (side for sides in disputes for side in sides):
        if not any(_is_same(side, note) for sentence in drafted for note in sentence.statements):
            drafted.append(Drafted(side.text, (side,)))
    notes = {note.citation: note for sentence in drafted for note in sentence.statements}
    numbers = {citation: number for number, citation in enumerate(notes, 1)}
    sentences = tuple(
        Sentence(one.text, tuple(numbers[note.citation] for note in one.statements))
        for one in drafted
    )
    marked = [
        f"{_framed(draft)} {''.join(f'[{number}]' for number in one.citations)}"
        for draft, one in zip(drafted, sentences, strict=True)
    ]
    return Answer(
        question,
        found=True,
        answer=" ".join(["Sources disagree."] * bool(disputes) + marked),
        citations=tuple(notes),
        not_covered=tuple(dict.fromkeys(reply.not_covered)),
        contradictions=tuple(tuple(side.citation for side in sides) for sides in disputes),
        stale=tuple(dict.fromkeys(why for note in notes.values() for why in _staleness(note))),
        warnings=tuple(
            f"[{numbers[citation]}] is not borne out by the lines that {citation.path} cites."
            for citation, note in notes.items()
            if not note.is_borne_out
        ),
        sentences=sentences,
    )


def _framed(sentence: Drafted) -> str:
    frame = next(filter(None, (note.frame for note in sentence.statements)), "")
    return f"Under “{clipped(frame, 200)}”: {sentence.text}" if frame else sentence.text


def _is_same(one: Statement, other: Statement) -> bool:
    is_alike = one.text == other.text or bool(one.cited_lines & other.cited_lines)
    return one.wiki is other.wiki and is_alike


def _disputes(notes: list[Statement]) -> list[list[Statement]]:
    """A summary may state as plain fact what another page shows to be disputed."""
    found: dict[frozenset[str], list[Statement]] = {}
    known: dict[tuple[str, str], list[list[Statement]]] = {}
    for note in notes:
        wiki, sources = note.wiki, sorted({evidence for evidence, _ in note.cited_lines})
        citing = [page.path for evidence in sources for page in wiki.catalog.linking_to(evidence)]
        for path in dict.fromkeys([note.page.path, *citing]):
            if (wiki.name, path) not in known:
                text = wiki.text(path) or ""
                page = Page(path, text if DISPUTE_OPENING[1] in text else "", wiki.layout)
                known[wiki.name, path] = open_disputes(wiki, page)
            for sides in known[wiki.name, path]:
                if any(_is_same(side, note) for side in sides):
                    found.setdefault(frozenset(side.text for side in sides), sides)
    return list(found.values())


def _staleness(note: Statement) -> Iterator[str]:
    info = PageInfo.of(note.page)
    if info.is_stale:
        yield f"{info.path} has been stale since {info.stale_after[:10]}."
    for quote in note.citation.quotes:
        if fate := source_fate(note.wiki, quote):
            yield f"{quote.source} {fate} since the wiki read it."
