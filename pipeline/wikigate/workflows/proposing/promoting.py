"""Proposes an answer as a synthesis page, whose claims cite the sources and never the wiki."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from wikigate.changes.filing.synthesis import synthesis_types
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan, Claim, Note
from wikigate.checks.claims import check_label
from wikigate.errors import RefusedError, UsageError
from wikigate.phrases import clipped
from wikigate.planning.citing import checked_claim
from wikigate.reading.answering.answer import Answer, Citation
from wikigate.reading.answering.ask import ask
from wikigate.reading.opening.library import OpenWiki
from wikigate.sources.evidence import Evidence
from wikigate.sources.files import read_source
from wikigate.wiki.markup import one_line
from wikigate.workflows.proposing.branching import new_record
from wikigate.workflows.proposing.preparing import entry_for
from wikigate.workflows.proposing.result import Proposed, already_open, propose
from wikigate.workflows.standing.ledger import Ledger
from wikigate.workflows.standing.workspace import Workspace

_LONGEST_TITLE = 120
# By source, in the order in which the answer first draws on each.
Claims = dict[str, list[CheckedClaim]]


def read_answer(file: Path) -> Answer:
    try:
        return TypeAdapter(Answer).validate_json(read_source(file.resolve()))
    except ValidationError:
        raise UsageError(f"{file} is not an answer. Save one with `ask --output json`.") from None


def answer_on_base(workspace: Workspace, question: str, model: str | None) -> Answer:
    root = workspace.repository.root
    wiki = OpenWiki(root.name, workspace.snapshot, workspace.layout, workspace.catalog(), str(root))
    return ask(wiki, question, model, log=False)


def promote(
    workspace: Workspace, answer: Answer, title: str = "", dry_run: bool = False
) -> Proposed:
    """The answer is not trusted: each sentence is checked again, against the base's evidence."""
    if not answer.found:
        raise RefusedError("The wiki has no answer to that, so there is nothing to promote.")
    if not (types := synthesis_types(workspace.contract)):
        raise UsageError("The contract has no page type with the role synthesis. Add one.")
    filed = _Filed(workspace, answer)
    if not filed.claims:
        raise RefusedError(
            "No sentence of the answer holds against the lines of a source, and a wiki page is "
            "not evidence. Ingest the sources first."
        )
    if page := _page_that_says_it(workspace, filed.claims):
        raise RefusedError(f"The wiki already says this, on {page}. Nothing was proposed.")
    title = _title(workspace, one_line(title or answer.question), filed)

    ledger, first = Ledger(workspace), next(iter(filed.claims))
    ids = [claim.id for claims in filed.claims.values() for claim in claims]
    name = ledger.changes.unused_name(f"{title.replace('/', ' ')}.md", *ids)
    if any(change.record.name == name for change in ledger.changes.open):
        return already_open(title, name)
    entries = tuple(
        entry_for(
            filed.evidence[source],
            plan=CheckedPlan(
                source=source,
                pages=(CheckedPage(title=title, type=types[0], claims=tuple(claims)),),
                left_out=tuple(filed.left_out if source == first else ()),
            ),
        )
        for source, claims in filed.claims.items()
    )
    model = clipped(one_line(answer.model), 100)
    record = new_record(workspace, "promote", name, sources=entries, model=model)
    return propose(workspace, record, dry_run, filed.evidence)


class _Filed:
    """An answer's sentences as claims on the sources."""

    def __init__(self, workspace: Workspace, answer: Answer) -> None:
        self._workspace = workspace
        self.claims: Claims = {}
        self.evidence: dict[str, Evidence] = {}
        self.left_out: list[Note] = []
        by_number = dict(enumerate(answer.citations, 1))
        for sentence in answer.sentences:
            cited = [by_number[number] for number in sentence.citations if number in by_number]
            # A sentence that joins two sources holds against neither, so its parts are filed.
            found = list(self._holding(sentence.text, cited)) or [
                claim for one in cited for claim in self._holding(one.statement, [one])
            ]
            for source, claim in found:
                if all(claim.id != other.id for other in self.claims.get(source, ())):
                    self.claims.setdefault(source, []).append(claim)
            if not found:
                what = f"The sentence “{clipped(one_line(sentence.text), 200)}”"
                self.left_out.append(Note(what=what, reason="no current source's lines support it"))
        for sides in answer.contradictions:
            self._mark_dispute(sides)

    def _holding(self, text: str, cited: list[Citation]) -> Iterator[tuple[str, CheckedClaim]]:
        lines: dict[str, set[int]] = {}
        for quote in (quote for citation in cited for quote in citation.quotes):
            lines.setdefault(quote.source, set()).update(quote.lines)
        for source, numbers in lines.items():
            evidence = self.evidence.get(source) or self._workspace.stored_evidence(source)
            if evidence and evidence.blob == self._workspace.snapshot.version(source):
                claim = checked_claim(Claim(text=text, lines=tuple(numbers)), evidence, trim=False)
                is_the_wikis = any(text == citation.statement for citation in cited)
                if claim.verdict == "supported" or (claim.is_written and is_the_wikis):
                    self.evidence[source] = evidence
                    yield source, claim

    def _mark_dispute(self, sides: tuple[Citation, ...]) -> None:
        disputed = {(q.source, n) for side in sides for q in side.quotes for n in q.lines}
        earlier = ""
        for source, claims in self.claims.items():
            at_issue = [c for c in claims if any((source, n) in disputed for n in c.lines)]
            for claim in at_issue if earlier else ():
                if claim.id != earlier:
                    claims[claims.index(claim)] = claim.model_copy(update={"disputes": earlier})
            earlier = earlier or next((claim.id for claim in at_issue), "")


def _page_that_says_it(workspace: Workspace, claims: Claims) -> str | None:
    """One page that has each of the claims, in the same words or from the same lines."""
    draft, layout = workspace.draft(), workspace.layout

    def says(path: str, source: str, claim: CheckedClaim) -> bool:
        stated = draft.page(path).claims
        lines = {number for one in stated for number in one.cited(layout.evidence_of(source))}
        return lines >= set(claim.lines) or any(one.id == claim.id for one in stated)

    for path in sorted({path for source in claims for path in draft.citing(source)}):
        if all(says(path, source, claim) for source, some in claims.items() for claim in some):
            return path
    return None


def _title(workspace: Workspace, title: str, filed: _Filed) -> str:
    lines = [line for evidence in filed.evidence.values() for line in evidence.lines]
    if len(title) > _LONGEST_TITLE:
        problem = f"It is over {_LONGEST_TITLE} characters long"
    elif (check := check_label(title, lines, "title")).status == "unsupported":
        problem = check.reasons[0]
    elif other := workspace.draft().subject(title):
        problem = f"It is the name of {other.path}"
    else:
        return title
    raise RefusedError(f"“{clipped(title, 80)}” cannot be the title. {problem}. Give a --title.")
