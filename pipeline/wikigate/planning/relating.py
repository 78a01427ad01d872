"""How new claims stand to what the pages already say: the same, at odds, or neither."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from wikigate.changes.draft import Draft
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan
from wikigate.checks.claims import check_claim, compare_claims, content_words
from wikigate.contract.model import Contract, Workflow
from wikigate.planning.citing import forbidden, refused
from wikigate.planning.joining import joined
from wikigate.sources.evidence import Evidence
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.claims import PageClaim, claim_id
from wikigate.wiki.page import Page
from wikigate.wiki.snapshot import Snapshot

RELATED_PAGES = 20
_RELATED_SUMMARIES = 5
_CANDIDATES_SHOWN = 2
_LEAST_SHARED_WORDS = 2
_WORDS_OF_ONE_MATTER = 4
_words = lru_cache(maxsize=20_000)(content_words)
_VERDICTS = {
    "full": ("supported", ""),
    "partial": ("doubtful", "the cited lines support only part of it"),
    "none": ("unsupported", "the cited lines do not support it"),
}


@dataclass(frozen=True)
class Statement:
    page: PageInfo
    claim: PageClaim
    is_on_summary: bool = False


@dataclass(frozen=True)
class Case:
    """A claim that passed the rules, with the wiki's statements that resemble it, closest first.

    `home` is its page's path if that exists, and `neighbours` are the pages that it links to.
    """

    page: CheckedPage
    claim: CheckedClaim
    home: str
    similar: tuple[Statement, ...]
    neighbours: frozenset[str] = frozenset()

    @property
    def candidates(self) -> tuple[Statement, ...]:
        """For the judge: the closest, and the next if it shares more than a stray word."""
        words = _words(self.claim.text) - _words(self.page.title)
        close = (
            statement
            for statement in self.similar[1:_CANDIDATES_SHOWN]
            if len(words & _words(statement.claim.text)) >= _LEAST_SHARED_WORDS
        )
        return (*self.similar[:1], *close)


@dataclass(frozen=True)
class Ruling:
    """The judge's word on a case.

    `support` is "rules" where there is no judge, and None when a settled claim is compared again.
    """

    support: Literal["full", "partial", "none", "rules"] | None
    reason: str = ""
    relation: Literal["none", "repeats", "contradicts"] = "none"
    other: Statement | None = None


def related_pages(draft: Draft, text: str) -> list[PageInfo]:
    """Subjects that the text names, those that share its words, then a few such summaries."""
    catalog = draft.catalog
    named = list(filter(draft.is_subject, catalog.mentioned_in(text)))[: RELATED_PAGES - 5]
    similar = catalog.search(text, 2 * RELATED_PAGES)
    subjects = list(dict.fromkeys([*named, *filter(draft.is_subject, similar)]))
    summaries = [page for page in similar if _is_summary(draft, page)]
    return subjects[:RELATED_PAGES] + summaries[:_RELATED_SUMMARIES]


def _is_summary(draft: Draft, page: PageInfo) -> bool:
    return draft.contract.type_named(page.type) == draft.contract.summary_type


def cases_in(
    plan: CheckedPlan, draft: Draft, others: Sequence[PageInfo], seen: Snapshot | None = None
) -> list[Case]:
    """`others` are further pages to look on. What `seen` already holds is passed over."""
    homes = {
        page.title: existing
        for page in plan.pages
        if page.type != draft.contract.summary_type
        and (existing := draft.subject(page.title, page.aliases))
    }
    pages = {page.path: page for page in [*homes.values(), *others]}.values()
    statements = [(s, _words(s.claim.text)) for s in _statements(pages, draft, plan.source, seen)]
    cases = []
    for page, claim in plan.claims():
        if claim.is_written:
            is_summary = page.type == draft.contract.summary_type
            home = "" if is_summary or page.title not in homes else homes[page.title].path
            names_it = home and page.title.split()[0] in claim.text
            neighbours = frozenset(draft.page(home).linked_paths if names_it else ())
            similar = _resembling(claim, page, home, statements)
            cases.append(Case(page, claim, home, similar, neighbours))
    return cases


def _statements(
    pages: Iterable[PageInfo], draft: Draft, source: str, seen: Snapshot | None
) -> Iterator[Statement]:
    """From a summary, only what another source says and no page before it draws on."""
    own, drawn_on = draft.layout.evidence_of(source), set[tuple[str, int]]()
    for info in pages:
        earlier = Page.read(seen, info.path, draft.layout) if seen else None
        known = {found.id for found in earlier.statements} if earlier else set()
        is_summary = _is_summary(draft, info)
        for found in draft.page(info.path).statements:
            lines = {(cited.evidence, n) for cited in found.citations for n in cited.lines}
            is_spare = is_summary and (lines <= drawn_on or found.cited(own))
            if found.id not in known and not is_spare:
                yield Statement(info, found, is_summary)
            if not is_summary:
                drawn_on |= lines


def _resembling(
    claim: CheckedClaim,
    page: CheckedPage,
    home: str,
    statements: Iterable[tuple[Statement, frozenset[str]]],
) -> tuple[Statement, ...]:
    words, subject, scored = _words(claim.text), _words(page.title), []
    named = {
        claim.disputes,
        claim.corroborates,
        claim_id(claim.disputes),
        claim_id(claim.corroborates),
    }
    for statement, theirs in statements:
        shared, is_home = len(words & theirs), statement.page.path == home
        if is_home and statement.claim.id in named:
            scored.append((10.0, statement))
        elif shared >= _LEAST_SHARED_WORDS + (not is_home) or (
            _by_rules(page, claim, statement) == "contradicts"
        ):
            # Most statements on a page name its subject, so the name tells nothing.
            telling = len((words & theirs) - subject) * (1 + is_home)
            scored.append((telling / len(words | theirs), statement))
    return tuple(statement for _, statement in sorted(scored, key=lambda pair: -pair[0])[:20])


def _by_rules(page: CheckedPage, claim: CheckedClaim, statement: Statement) -> str:
    """Most pairs share too few words to be worth the rules' time."""
    texts = claim.text, statement.claim.text
    mine, theirs = map(_words, texts)
    shared = len(mine & theirs)
    if not shared or 3 * shared < min(len(mine), len(theirs)):
        return "unrelated"
    names = {page.title, *page.aliases}
    if (
        names & (others := {statement.page.title, *statement.page.aliases})
        and len(names | others) > 1
    ):
        # One subject under two names.
        longest_first = sorted(names | others, key=lambda name: (-len(name), name))
        named = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
        return compare_claims(*(named.sub(lambda _: statement.page.title, text) for text in texts))
    return compare_claims(*texts)


def settle(
    plan: CheckedPlan,
    rulings: Mapping[Case, Ruling],
    evidence: Evidence,
    contract: Contract,
    workflow: Workflow,
) -> CheckedPlan:
    """The plan with each case's verdict and relation decided. A dispute joins its rival's page."""
    decided: dict[tuple[str, str, str], CheckedClaim | None] = {}
    arrivals: list[CheckedPage] = []
    disputed: set[str] = set()
    # The summary comes last: it raises a dispute only if no subject's page has.
    for case in sorted(rulings, key=lambda case: case.page.type == contract.summary_type):
        claim, rival = _decided(case, rulings[case], evidence)
        if rival and not contract.allows(workflow, "dispute"):
            reason = f"it contradicts “{rival.claim.text}”, and {forbidden(workflow, 'dispute')}"
            claim, rival = refused(claim, reason), None
        staying: CheckedClaim | None = claim
        if rival and rival.page.path != case.home:
            is_summary = case.page.type == contract.summary_type
            stays = is_summary or workflow == "apply"
            staying = claim.model_copy(update={"disputes": ""}) if stays else None
            if not is_summary or rival.claim.id not in disputed:
                arrivals.append(CheckedPage(title=rival.page.title, claims=(claim,)))
        disputed.add(claim.disputes)
        decided[case.page.title, case.page.type, claim.id] = staying
    settled = plan.with_claims(lambda page, old: decided.get((page.title, page.type, old.id), old))
    settled = settled.model_copy(update={"pages": (*settled.pages, *arrivals)})
    return joined(settled, summary_type=contract.summary_type)


def _decided(
    case: Case, ruling: Ruling, evidence: Evidence
) -> tuple[CheckedClaim, Statement | None]:
    """The claim with its verdict and relation, and the statement that it contradicts, if any."""
    claim = _with_support(case.claim, ruling, evidence)
    at_home = [statement for statement in case.similar if statement.page.path == case.home]
    comparable = at_home + [
        s for s in case.similar if s not in at_home and _shares_subject(case, s)
    ]

    def found(relation: str, named: str) -> list[Statement]:
        return [
            *(s for s in at_home if s.claim.id in (named, claim_id(named))),
            *([ruling.other] if ruling.other and ruling.relation == relation else []),
            *(s for s in comparable if _by_rules(case.page, claim, s) == relation),
        ]

    def is_borne_out(statement: Statement) -> bool:
        return check_claim(statement.claim.text, evidence.lines, claim.lines).status == "supported"

    if not claim.is_written:
        return claim, None
    rivals = (
        s
        for s in found("contradicts", claim.disputes)
        if _by_rules(case.page, claim, s) != "repeats"
    )
    rival = min(rivals, key=lambda statement: statement.is_on_summary, default=None)
    if rival and rival.is_on_summary:
        # A summary speaks for its source alone, so it takes no other source's claim.
        clash = f"it contradicts “{rival.claim.text}” in the summary “{rival.page.title}”"
        claim = claim.model_copy(update={"verdict": "doubtful", "reasons": (*claim.reasons, clash)})
    elif rival:
        return claim.model_copy(update={"disputes": rival.claim.id, "corroborates": ""}), rival
    # Whatever the judge says, lines repeat a statement only if they bear it out.
    twins = (s for s in found("repeats", claim.corroborates) if s in at_home and s.claim.citations)
    twin = next(filter(is_borne_out, twins), None)
    if claim.disputes and ruling.support is not None:
        lost = "the claim that it disputes is not on its page"
        claim = claim.model_copy(update={"verdict": "doubtful", "reasons": (lost,), "disputes": ""})
    if twin or ruling.support is not None:
        claim = claim.model_copy(update={"corroborates": twin.claim.id if twin else ""})
    return claim, None


def _shares_subject(case: Case, other: Statement) -> bool:
    """The rules take two claims to be about one subject, which on two pages must be shown."""
    shared = _words(case.claim.text) & _words(other.claim.text)
    if other.is_on_summary and len(shared) >= _WORDS_OF_ONE_MATTER:
        return True
    names = case.page.title, *case.page.aliases, other.page.title, *other.page.aliases
    named = [name for name in names if name and name in case.claim.text]
    return other.page.path in case.neighbours or any(name in other.claim.text for name in named)


def _with_support(claim: CheckedClaim, ruling: Ruling, evidence: Evidence) -> CheckedClaim:
    if ruling.support is None or ruling.support == "rules":
        return claim
    if ruling.support == "partial" and claim.text == evidence.quote(claim.lines):
        return claim
    verdict, default = _VERDICTS[ruling.support]
    reasons = claim.reasons
    if verdict != "supported":
        reasons = (*reasons, f"the judge: {ruling.reason or default}")
    elif claim.verdict == "doubtful":
        reasons = (*reasons, "the judge accepted it")
    return claim.model_copy(update={"verdict": verdict, "reasons": reasons})
