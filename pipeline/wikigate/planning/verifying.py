"""Puts everything in a plan through the rules. Whatever fails is left out, with the reason."""

from typing import Literal

from wikigate.changes.descriptions import has_placeholder
from wikigate.changes.draft import Draft
from wikigate.changes.filing.questions import QUESTION_MARKS
from wikigate.changes.filing.titles import source_title
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan, Note, PagePlan, Plan
from wikigate.checks.claims import ClaimCheck, check_label, content_words
from wikigate.contract.model import Operation, Workflow
from wikigate.phrases import clipped
from wikigate.planning.citing import checked_claim, forbidden, in_sentences, misstatement, refused
from wikigate.planning.dating import source_date
from wikigate.planning.joining import joined
from wikigate.planning.names import SourceNames, near_match
from wikigate.planning.tidying import tidy
from wikigate.sources.evidence import Evidence
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.subjects import subject_key

LabelKind = Literal["title", "heading", "description", "question"]
_MAX_LABEL_LENGTH = {"title": 120, "heading": 120, "description": 400, "question": 400}
_MOST_LISTED = 20


class Verifier:
    """A person's plan keeps its pages and names; a model's must also earn them."""

    def __init__(self, draft: Draft, evidence: Evidence, workflow: Workflow) -> None:
        self._draft, self._evidence, self._workflow = draft, evidence, workflow
        self._contract, self._names = draft.contract, SourceNames(evidence)
        self._is_models = workflow == "ingest"

    def verify(self, plan: Plan) -> CheckedPlan:
        self._left_out: list[Note] = []
        self._doubts: list[Note] = []
        self._titles = {subject_key(page.title) for page in plan.pages}
        pages = [self._page(page) for page in plan.pages if not self._is_idle(page)]
        questions = [self._label(question, "question") for question in plan.questions]
        claims = [claim for page in pages for claim in page.claims]
        if self._is_models and claims and not any(claim.is_written for claim in claims):
            # A question cites nothing, so it is only as good as the reply that it came in.
            for question in filter(None, questions):
                self._leave_out("question", question, "every claim that came with it failed")
            questions = []
        checked = CheckedPlan(
            source=self._evidence.path,
            date=source_date(self._evidence, plan.date),
            pages=tuple(pages),
            questions=tuple(filter(None, questions)),
            left_out=tuple(self._left_out),
            doubts=tuple(self._doubts),
        )
        return joined(checked, summary_type=self._contract.summary_type)

    def _is_idle(self, page: PagePlan) -> bool:
        """A model's new page with no claim would never be written, so its name needs no note."""
        is_summary = self._contract.type_named(page.type) == self._contract.summary_type
        is_empty = self._is_models and not (page.claims or is_summary)
        return is_empty and not self._draft.subject(tidy(page.title), page.aliases)

    def _page(self, page: PagePlan) -> CheckedPage:
        contract, draft = self._contract, self._draft
        sentences = [one for claim in page.claims for one in in_sentences(claim, self._evidence)]
        claims = [checked_claim(claim, self._evidence, self._is_models) for claim in sentences]
        headings = {c.section: self._label(c.section, "heading") for c in claims if c.is_written}
        claims = [c.model_copy(update={"section": headings.get(c.section, "")}) for c in claims]
        page_type = contract.type_named(page.type) or contract.subject_types[0]
        if page_type == contract.summary_type:
            # The page takes that title anyway, so to fail it would only puzzle the reviewer.
            is_default = page.title == source_title(self._evidence)
            return CheckedPage(
                title=page.title if is_default else self._label(page.title, "title", "summary"),
                type=page_type,
                # Room for words about the document itself, as in "A memo on…".
                description=self._description(page, claims, spare_words=2),
                tags=self._tags(page),
                claims=tuple(claims),
            )
        named = tidy(page.title)
        existing = draft.subject(named)
        title = self._title(named, existing, claims)
        if not title:
            # The claims may be sound though their title is not: the summary takes them.
            return CheckedPage(title="", type=contract.summary_type, claims=tuple(claims))
        is_described = existing and not has_placeholder(existing)
        aliases = self._aliases(title, named, page.aliases)
        operation: Operation = "extend" if draft.subject(title, aliases) else "create"
        if not contract.allows(self._workflow, operation):
            claims = [refused(claim, forbidden(self._workflow, operation)) for claim in claims]
        elif operation == "create" and (other := near_match(title, draft)):
            reason = f"it may be the same subject as the page “{other}”"
            self._doubts.append(Note(what=f"The new page “{title}”", reason=reason))
        return CheckedPage(
            title=title,
            type=page_type,
            description="" if is_described else self._description(page, claims, spare_words=0),
            aliases=aliases,
            tags=self._tags(page),
            claims=tuple(claims),
        )

    def _title(self, named: str, existing: PageInfo | None, claims: list[CheckedClaim]) -> str:
        """Empty if a model's claims do not belong under that name."""
        said = " ".join(claim.text for claim in claims if claim.is_written)
        if existing is None:
            # A wiki in another language than the source has its titles in its claims alone.
            is_translated = named in said and not content_words(named) & self._names.words
            return self._label(named, "title", "" if is_translated else "subject")
        names = content_words(" ".join([existing.title, *existing.aliases]))
        if (
            self._is_models
            and said
            and names
            and not names & (self._names.words | content_words(said))
        ):
            reason = "the source never names that subject, so its claims went to the summary"
            self._leave_out("page", existing.title, reason)
            return ""
        return existing.title

    def _leave_out(self, kind: str, text: str, reason: str) -> None:
        self._left_out.append(Note(what=f"The {kind} “{clipped(text, 120)}”", reason=reason))

    def _label(self, text: str, kind: LabelKind, role: str = "") -> str:
        """The tidied text, or nothing if it fails the rules."""
        text = tidy(text)
        if not any(map(str.isalnum, text)):
            return ""
        if len(text) > _MAX_LABEL_LENGTH[kind]:
            check = ClaimCheck("unsupported", ("it is too long",))
        elif kind == "question" and not text.endswith(QUESTION_MARKS):
            check = ClaimCheck("unsupported", ("it is a statement, with no citation",))
        else:
            check = check_label(text, self._evidence.lines, kind)
        reason, is_doubtful = "; ".join(check.reasons), check.status == "doubtful"
        if check.status == "unsupported" or (is_doubtful and self._is_models and role):
            self._leave_out(kind, text, reason)
            return ""
        if is_doubtful:
            self._doubts.append(Note(what=f"The {kind} “{text}”", reason=reason))
        return text

    def _description(self, page: PagePlan, claims: list[CheckedClaim], spare_words: int) -> str:
        """It carries no citation, so it may not bring knowledge from elsewhere."""
        text, title = self._label(page.description, "description", "subject"), tidy(page.title)
        words = content_words(text) - content_words(title)
        filed = content_words(" ".join(claim.text for claim in claims if claim.is_written))
        foreign = words - filed - self._names.words
        is_statement = bool(title) and text.startswith(f"{title} ")
        if (self._is_models or is_statement) and len(foreign) > max(spare_words, len(words) / 2):
            self._leave_out("description", text, "most of its words are not in the source")
            return ""
        if reason := misstatement(
            text, title, self._evidence, [n for c in claims for n in c.lines]
        ):
            self._leave_out("description", text, reason)
            return ""
        return text

    def _aliases(self, title: str, named: str, given: tuple[str, ...]) -> tuple[str, ...]:
        """A wrong alias would send another subject's claims to this page for good."""
        own, kept = self._draft.subject(title), []
        defined = self._names.other_form(title) or self._names.other_form(named) or ""
        for alias in dict.fromkeys(
            filter(None, [named, defined, *map(tidy, given[:_MOST_LISTED])])
        ):
            other = self._draft.subject(alias)
            if alias.casefold() == title.casefold():
                continue
            is_used = alias == defined or self._names.uses_as_name(alias, title)
            is_taken = (
                other != own if other else subject_key(alias) in self._titles - {subject_key(named)}
            )
            if other and other == own:
                is_sound = check_label(alias, self._evidence.lines, "title").status == "supported"
                kept.append(alias if is_sound else "")
            elif is_taken and not (is_used and not (own and other)):
                self._leave_out("alias", alias, f"it names another page, not {title}")
            elif self._is_models and not (is_used or title.startswith(f"{alias} ")):
                self._leave_out("alias", alias, f"the source does not use it for {title}")
            else:
                kept.append(self._label(alias, "title", "subject"))
        return tuple(filter(None, kept))

    def _tags(self, page: PagePlan) -> tuple[str, ...]:
        allowed = {tag.casefold(): tag for tag in self._contract.tags}
        for tag in (tag for tag in page.tags if tag.casefold() not in allowed):
            self._leave_out("tag", tidy(tag), "the contract does not list it")
        listed = (allowed[tag] for tag in map(str.casefold, page.tags) if tag in allowed)
        return tuple(dict.fromkeys(listed))
