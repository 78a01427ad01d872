"""Puts everything in a plan through the rules. Whatever fails is left out, with the reason."""

from typing import Literal

from wikigate.changes.draft import Draft
from wikigate.changes.filing import source_title
from wikigate.changes.plan import (
    MAX_CITED_LINES,
    CheckedClaim,
    CheckedPage,
    CheckedPlan,
    Claim,
    Note,
    PagePlan,
    Plan,
)
from wikigate.checks.claims import ClaimCheck, better_citation, check_claim, check_label
from wikigate.contract.model import OPERATION_MEANINGS, Operation, Workflow
from wikigate.phrases import clipped, listed
from wikigate.planning.tidying import tidy
from wikigate.sources.evidence import Evidence
from wikigate.wiki.claims import quote_hash
from wikigate.wiki.layout import name_key

LabelKind = Literal["title", "heading", "description", "question"]
MAX_CLAIM_LENGTH = 1000
_MAX_LABEL_LENGTH = {"title": 120, "heading": 120, "description": 400, "question": 400}


def checked_claim(claim: Claim, evidence: Evidence, may_recite: bool = True) -> CheckedClaim:
    lines = tuple(sorted(set(claim.lines)))
    text = tidy(claim.text, evidence.quote(lines[:MAX_CITED_LINES]))
    if not any(map(str.isalnum, text)):
        check = ClaimCheck("unsupported", ("it holds no words",))
    elif len(text) > MAX_CLAIM_LENGTH:
        check = ClaimCheck("unsupported", (f"it is over {MAX_CLAIM_LENGTH:,} characters long",))
    elif len(lines) > MAX_CITED_LINES:
        check = ClaimCheck("unsupported", (f"it cites more than {MAX_CITED_LINES} lines",))
    else:
        check = check_claim(text, evidence.lines, lines)
    exist = bool(lines) and all(map(evidence.is_citable, lines))
    if may_recite and exist and check.status != "supported" and len(text) <= MAX_CLAIM_LENGTH:
        better = better_citation(text, evidence.lines, lines[:MAX_CITED_LINES])
        if better and len(better) <= MAX_CITED_LINES:
            note = f"the plan cited line {listed([str(n) for n in lines[:5]])}; corrected"
            lines = tuple(sorted(better))
            check = check_claim(text, evidence.lines, lines)
            check = ClaimCheck(check.status, (*check.reasons, note))
    return CheckedClaim(
        text=clipped(text, MAX_CLAIM_LENGTH),
        lines=lines[: MAX_CITED_LINES + 1],
        section=claim.section,
        corroborates=tidy(claim.corroborates),
        disputes=tidy(claim.disputes),
        verdict=check.status,
        reasons=check.reasons,
        quote_hash=quote_hash(evidence, lines[: MAX_CITED_LINES + 1]),
    )


def refused(claim: CheckedClaim, reason: str) -> CheckedClaim:
    return claim.model_copy(update={"verdict": "unsupported", "reasons": (reason,)})


def forbidden(workflow: Workflow, operation: Operation) -> str:
    return f"the contract does not let {workflow} {OPERATION_MEANINGS[operation]}"


class Verifier:
    """A person's plan keeps its pages and names; a model's must also earn them."""

    def __init__(self, draft: Draft, evidence: Evidence, workflow: Workflow) -> None:
        self._draft, self._evidence, self._workflow = draft, evidence, workflow
        self._contract = draft.contract
        self._is_models = workflow == "ingest"
        self._left_out: list[Note] = []
        self._doubts: list[Note] = []

    def verify(self, plan: Plan) -> CheckedPlan:
        self._titles = {name_key(page.title) for page in plan.pages}
        pages = [self._page(page) for page in plan.pages]
        questions = (self._label(question, "question") for question in plan.questions[:20])
        return joined(
            CheckedPlan(
                source=self._evidence.path,
                pages=tuple(pages),
                questions=tuple(filter(None, questions)),
                left_out=tuple(self._left_out),
                doubts=tuple(self._doubts),
            ),
            summary_type=self._contract.summary_type,
        )

    def _page(self, page: PagePlan) -> CheckedPage:
        contract = self._contract
        claims = [checked_claim(claim, self._evidence) for claim in page.claims]
        headings = {c.section: self._label(c.section, "heading") for c in claims if c.is_written}
        claims = [c.model_copy(update={"section": headings.get(c.section, "")}) for c in claims]
        page_type = contract.type_named(page.type) or contract.subject_types[0]
        if page_type == contract.summary_type:
            return CheckedPage(
                title=self._label(page.title, "title", "summary") or source_title(self._evidence),
                type=page_type,
                description=self._label(page.description, "description"),
                tags=self._tags(page),
                claims=tuple(claims),
            )
        existing = self._draft.subject(tidy(page.title))
        title = existing.title if existing else self._label(page.title, "title", "subject")
        if not title:
            # The claims may be sound though their title is not: the summary takes them.
            return CheckedPage(title="", type=contract.summary_type, claims=tuple(claims))
        aliases = self._aliases(title, page.aliases)
        operation: Operation = "extend" if self._draft.subject(title, aliases) else "create"
        if not contract.allows(self._workflow, operation):
            claims = [refused(claim, forbidden(self._workflow, operation)) for claim in claims]
        return CheckedPage(
            title=title,
            type=page_type,
            description="" if existing else self._label(page.description, "description"),
            aliases=aliases,
            tags=self._tags(page),
            claims=tuple(claims),
        )

    def _label(self, text: str, kind: LabelKind, role: str = "") -> str:
        """The tidied text, or nothing if it fails the rules."""
        text = tidy(text)
        if not any(map(str.isalnum, text)):
            return ""
        if len(text) > _MAX_LABEL_LENGTH[kind]:
            check = ClaimCheck("unsupported", ("it is too long",))
        else:
            check = check_label(text, self._evidence.lines, kind)
        note = Note(what=f"The {kind} “{clipped(text, 120)}”", reason="; ".join(check.reasons))
        is_doubtful = check.status == "doubtful"
        if check.status == "unsupported" or (is_doubtful and self._is_models and role == "subject"):
            self._left_out.append(note)
            return ""
        if is_doubtful and role != "summary":
            self._doubts.append(note)
        return text

    def _aliases(self, title: str, aliases: tuple[str, ...]) -> tuple[str, ...]:
        """A wrong alias would send another subject's claims to this page for good."""
        own, kept = self._draft.subject(title), []
        for alias in dict.fromkeys(map(tidy, aliases[:20])):
            if name_key(alias) == name_key(title) or (own and self._draft.subject(alias) == own):
                continue
            is_akin = _is_form_of(alias, title) or _is_form_of(title, alias)
            named = self._draft.subject(alias)
            if name_key(alias) in self._titles or (named and (own or not is_akin)):
                problem = "another page has that name"
            elif self._is_models and not (is_akin or self._are_side_by_side(alias, title)):
                problem = "the source does not give it as a name for this subject"
            else:
                kept.append(self._label(alias, "title", "subject"))
                continue
            what = f"The alias “{clipped(alias, 120)}” for {title}"
            self._left_out.append(Note(what=what, reason=problem))
        return tuple(filter(None, kept))

    def _are_side_by_side(self, alias: str, title: str) -> bool:
        pairs = (f"{title} ({alias})".casefold(), f"{alias} ({title})".casefold())
        return any(pair in line.casefold() for line in self._evidence.lines for pair in pairs)

    def _tags(self, page: PagePlan) -> tuple[str, ...]:
        allowed = {tag.casefold(): tag for tag in self._contract.tags}
        for tag in (tag for tag in page.tags if tag.casefold() not in allowed):
            what = f"The tag “{clipped(tidy(tag), 60)}”"
            self._left_out.append(Note(what=what, reason="the contract does not list it"))
        return tuple(
            dict.fromkeys(allowed[t] for t in map(str.casefold, page.tags) if t in allowed)
        )


def _is_form_of(short: str, long: str) -> bool:
    """The long name's first or last words, or its initials."""
    few, many = name_key(short).split(), name_key(long).split()
    initials = ("".join(w[0] for w in many), "".join(w[0] for w in many if len(w) > 3))
    return few in (many[: len(few)], many[-len(few) :]) or "".join(few) in initials


def joined(*plans: CheckedPlan, summary_type: str) -> CheckedPlan:
    """One page per title and one summary, each claim once."""
    pages: dict[str, CheckedPage] = {}
    for page in (page for plan in plans for page in plan.pages):
        key = "" if page.type == summary_type else name_key(page.title)
        first = pages.get(key, page)
        claims: dict[str, CheckedClaim] = {}
        for claim in first.claims + page.claims:
            if claim.id not in claims or (claim.is_written and not claims[claim.id].is_written):
                claims[claim.id] = claim
        pages[key] = first.model_copy(
            update={
                "title": first.title or page.title,
                "description": first.description or page.description,
                "aliases": tuple(dict.fromkeys(first.aliases + page.aliases)),
                "tags": tuple(dict.fromkeys(first.tags + page.tags)),
                "claims": tuple(claims.values()),
            }
        )
    return CheckedPlan(
        source=plans[0].source,
        pages=tuple(pages.values()),
        questions=tuple(dict.fromkeys(text for plan in plans for text in plan.questions)),
        left_out=tuple(dict.fromkeys(note for plan in plans for note in plan.left_out)),
        doubts=tuple(dict.fromkeys(note for plan in plans for note in plan.doubts)),
    )
