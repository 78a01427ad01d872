"""Files one source's verified plan: its summary page, and claims on the pages of its subjects."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Literal

from wikigate.changes.descriptions import (
    RETIRED,
    has_placeholder,
    neutral_description,
    source_description,
)
from wikigate.changes.draft import Draft
from wikigate.changes.filing.arranging import Arranger
from wikigate.changes.filing.disputes import Party, disputed_statement, other_parties, settled
from wikigate.changes.filing.linking import Linker
from wikigate.changes.filing.questions import add_questions
from wikigate.changes.filing.synthesis import synthesis_named, synthesis_types
from wikigate.changes.filing.titles import file_stem, source_title
from wikigate.changes.filing.vacancies import Vacancies
from wikigate.changes.plan import CheckedClaim, CheckedPage, CheckedPlan
from wikigate.sources.evidence import Evidence
from wikigate.wiki.body import BodyEdit, Rival
from wikigate.wiki.claims import Citation, PageClaim, write_marks
from wikigate.wiki.evidence import stored_evidence
from wikigate.wiki.excerpts import write_excerpt
from wikigate.wiki.frontmatter import new_frontmatter, with_field, with_items
from wikigate.wiki.layout import relative_link, slugify
from wikigate.wiki.markup import escape, link
from wikigate.wiki.page import Page
from wikigate.wiki.page_info import PageInfo

PAGE_LIST_HEADING = "Pages"
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
Effect = Literal["added", "disputes", "corroborates", "already there"]


@dataclass(frozen=True)
class Placement:
    """Where a claim of the plan went. `other` is the statement that it repeats or disputes.

    `parties` are those that `other` was in dispute with already.
    """

    source: str
    page: CheckedPage
    claim: CheckedClaim
    path: str
    effect: Effect
    other: PageClaim | None = None
    dates: tuple[str, str] = ("", "")
    parties: tuple[Party, ...] = ()


class Filing:
    """`arranges` lets code choose sections; a person's plan keeps its own."""

    def __init__(
        self,
        draft: Draft,
        plan: CheckedPlan,
        evidence: Evidence,
        stamp: dict[str, str],
        arranges: bool,
    ) -> None:
        self._draft, self._plan, self._evidence, self._stamp = draft, plan, evidence, stamp
        self._arranges = arranges
        self._source = plan.source
        self._evidence_path = draft.layout.evidence_of(plan.source)
        self._placements: list[Placement] = []
        self._date = self._source_date()

    def file(self) -> list[Placement]:
        draft, summary_type = self._draft, self._draft.contract.summary_type
        summaries = [page for page in self._plan.pages if page.type == summary_type]
        self._summary = self._summary_page(summaries[0] if summaries else None)
        # Every page exists before any claim is written, so that claims can link to all of them.
        targets = [
            (page, self._summary if page.type == summary_type else self._subject_page(page))
            for page in self._plan.pages
            if not page.claims or any(claim.is_written for claim in page.claims)
        ]
        text = " ".join(claim.text for _, claim in self._plan.claims())
        mentioned = [*draft.edited_pages, *draft.catalog.mentioned_in(text)]
        subjects = [page for page in mentioned if draft.is_subject(page)]
        for page, target in targets:
            self._write_claims(page, target.path, subjects)
        self._list_pages([target for _, target in targets if target.path != self._summary.path])
        add_questions(draft, self._plan.questions, self._summary, self._stamp)
        return self._placements

    def _summary_page(self, plan: CheckedPage | None) -> PageInfo:
        draft, page_type = self._draft, self._draft.contract.summary_type
        if existing := draft.summary(self._source):
            return existing
        inner = self._source.removeprefix(draft.layout.sources + "/")
        retired = draft.page(draft.path_for(page_type, posixpath.splitext(inner)[0]))
        path = draft.free_path(page_type, posixpath.splitext(inner)[0], inner)
        plan = plan or CheckedPage(title="")
        title = plan.title or source_title(self._evidence)
        description = plan.description or source_description(self._source)
        plan = plan.model_copy(update={"title": title, "description": description})
        resource = relative_link(path, self._source)
        if retired.field("description") == RETIRED and retired.title == title:
            restored = with_field(draft.described(retired, description), "status", None)
            draft.save(with_field(restored, "resource", resource))
            return PageInfo.of(draft.page(retired.path))
        entry = self._source_entry(file_stem(path), resource, title)
        return self._create(path, page_type, plan, {"resource": resource, "sources": [entry]})

    def _subject_page(self, plan: CheckedPage) -> PageInfo:
        if plan.type in synthesis_types(self._draft.contract):
            path = self._draft.free_path(plan.type, plan.title)
            known = synthesis_named(self._draft, plan.title)
            return known or self._create(path, plan.type, plan, {})
        if existing := self._draft.subject(plan.title, plan.aliases):
            return existing
        contract = self._draft.contract
        page_type = plan.type if plan.type in contract.subject_types else contract.subject_types[0]
        return self._create(self._draft.free_path(page_type, plan.title), page_type, plan, {})

    def _create(
        self, path: str, page_type: str, plan: CheckedPage, origin: dict[str, Any]
    ) -> PageInfo:
        fields = {
            "type": page_type,
            "title": plan.title,
            "description": _description(plan),
            "resource": origin.get("resource"),
            "aliases": self._draft.free_aliases(plan.aliases, path),
            "tags": plan.tags,
            "generated": self._stamp,
            "sources": origin.get("sources"),
        }
        defaults = self._draft.contract.page_types[page_type].defaults
        fields |= {key: value for key, value in defaults.items() if not fields.get(key)}
        text = f"{new_frontmatter(fields)}\n# {escape(plan.title)}\n"
        page = Page(path, text, self._draft.layout)
        self._draft.save(page)
        self._draft.list_in_index(page, page_type)
        return PageInfo.of(page)

    def _source_entry(self, label: str, resource: str, title: str) -> dict[str, str]:
        day, kind = self._date
        dated = {"last_modified": day} if kind == "dated" else {}
        return {"id": label, "resource": resource, "title": title, **dated}

    def _write_claims(self, plan: CheckedPage, path: str, subjects: list[PageInfo]) -> None:
        page, claims = self._draft.page(path), [claim for claim in plan.claims if claim.is_written]
        edit, linker, label = BodyEdit(page), Linker(self._draft, page, subjects), self._label(page)
        arranger = Arranger(page, claims)
        before = Page.read(self._draft.catalog.snapshot, path, page.layout)
        vacancies = Vacancies(before, page, self._evidence_path)
        present = {claim.id: claim for claim in reversed(page.claims)}
        # By one party to each dispute: the ids that its new claims prefer, and "" for no choice.
        choices: dict[str, set[str]] = defaultdict(set)
        for claim in claims:
            citation = Citation(self._evidence_path, claim.lines, label)
            marks = write_marks(path, citation, self._evidence)
            same = present.get(claim.id) or present.get(claim.corroborates)
            rival = disputed_statement(page, claim.disputes) if claim.disputes else None
            placement = Placement(self._source, plan, claim, path, "added", same or rival)
            line = "" if same else (claim.markdown or linker.linked(escape(claim.text))) + marks
            if same and same.cited(self._evidence_path):
                placement = replace(placement, effect="already there")
            elif same:
                placement = replace(placement, effect="corroborates")
                if edit.marks_of(same) == same.marks:
                    edit.set_marks(same, same.marks + marks)
            elif rival:
                dates = self._own_date(), self._date_of(rival)
                parties = other_parties(page, rival)
                placement = replace(placement, effect="disputes", dates=dates, parties=parties)
                edit.dispute(rival, Rival(line, *dates))
                first = min([rival.id, *(party.statement.id for party in parties)])
                choices[first].add(claim.preferred)
            else:
                is_free = self._arranges and not claim.markdown
                place = vacancies.place_of(claim) if is_free else None
                quoted = [self._evidence.text(n) for n in claim.excerpt if n in claim.lines]
                if place and place.row is not None and not quoted:
                    edit.add_before(place.row, line, place.is_apart)
                else:
                    chosen = arranger.arranged if is_free else arranger.as_planned
                    section = place.section if place else chosen(claim)
                    edit.add(section, line, write_excerpt(quoted) if quoted else ())
            self._placements.append(placement)
        edited = edit.result()
        for party, preferred in choices.items():
            edited = settled(edited, party, *preferred) if len(preferred) == 1 else edited
        if edited.text != page.text:
            self._draft.save(self._with_bookkeeping(edited, plan, label))

    def _own_date(self) -> str:
        return " ".join(reversed(self._date))

    def _source_date(self) -> tuple[str, str]:
        """An answer, a later part or a correction may not repeat the date that the wiki knows."""
        if self._plan.date:
            return self._plan.date, "dated"
        draft = self._draft
        summary = draft.summary(self._source)
        filed = stored_evidence(draft.catalog.snapshot, draft.layout, self._source)
        for day, kind in _dates(draft.page(summary.path)) if summary else ():
            if kind == "dated" or (filed and filed.blob == self._evidence.blob):
                return day, kind
        return self._stamp["at"][:10], "filed"

    def _date_of(self, claim: PageClaim) -> str:
        """The date that its latest source gives itself, or else the day that source was filed."""
        sources = (self._draft.layout.source_of(cited.evidence) for cited in claim.citations)
        summaries = filter(None, map(self._draft.summary, sources))
        dates = [
            date for summary in summaries for date in _dates(self._draft.page(summary.path))[:1]
        ]
        return " ".join(reversed(max(dates))) if dates else ""

    def _label(self, page: Page) -> str:
        """The footnote label that the page has for this source, or one that it does not use."""
        for claim in page.claims:
            for cited in claim.citations:
                if cited.evidence == self._evidence_path and cited.label:
                    return cited.label
        own = (page.source_entry(self._source) or {}).get("id")
        if isinstance(own, str) and own == slugify(own):
            return own
        taken = {*page.footnotes, *(str(entry.get("id")).casefold() for entry in page.sources)}
        stem = slugify(file_stem(self._summary.path))
        labels = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(label for label in labels if label not in taken)

    def _with_bookkeeping(self, page: Page, plan: CheckedPage, label: str) -> Page:
        resource = relative_link(page.path, self._source)
        if label.casefold() not in page.footnotes:
            cited = link(self._summary.title, relative_link(page.path, self._summary.path))
            is_summary = page.path == self._summary.path
            edit = BodyEdit(page)
            edit.add_footnote(
                f"[^{label}]: {link(self._source, resource) if is_summary else cited}"
            )
            page = edit.result()
        if page.field("description") == RETIRED:
            page = with_field(page, "status", None)
        if has_placeholder(PageInfo.of(page)):
            page = self._draft.described(page, plan.description or neutral_description(page.title))
        if page.path != self._summary.path:
            known = set(map(str.casefold, [page.title, *page.texts("aliases")]))
            names = {name.casefold(): name for name in (plan.title, *plan.aliases)}
            new = (name for key, name in names.items() if key not in known)
            page = with_items(page, "aliases", self._draft.free_aliases(new, page.path))
        page = with_items(page, "tags", [tag for tag in plan.tags if tag not in page.texts("tags")])
        page = with_field(page, "generated", self._stamp)
        # A list of plain names is the wiki's own habit, which an OKF entry would break.
        is_okf = page.sources or not any(page.values("sources"))
        if is_okf and not any(entry.get("id") == label for entry in page.sources):
            entry = self._source_entry(label, resource, self._summary.title)
            page = with_items(page, "sources", [entry])
        return page

    def _list_pages(self, subjects: list[PageInfo]) -> None:
        """The summary leads to every page that its source contributed to."""
        summary = self._draft.page(self._summary.path)
        edit = BodyEdit(summary)
        for subject in {subject.path: subject for subject in subjects}.values():
            item = f"* {link(subject.title, relative_link(summary.path, subject.path))}"
            if item not in summary.prose.values():
                edit.add(PAGE_LIST_HEADING, item)
        self._draft.save(edit.result())


def _dates(summary: Page) -> list[tuple[str, str]]:
    """Each day that a summary gives for its source, with its kind. The source's own is first."""
    stamps = (stamp for stamp in summary.values("generated") if isinstance(stamp, dict))
    found = [(entry.get("last_modified"), "dated") for entry in summary.sources[:1]]
    found += [(stamp.get("at"), "filed") for stamp in stamps]
    return [(str(day)[:10], kind) for day, kind in found if _DAY.match(str(day))]


def _description(plan: CheckedPage) -> str:
    return plan.description or neutral_description(plan.title)
