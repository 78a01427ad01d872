"""What the rules make of one page, beside the few pages that search finds closest to it."""

from functools import lru_cache

from pydantic import BaseModel

from wikigate.changes.draft import Draft
from wikigate.changes.filing.questions import questions_path
from wikigate.changes.observations import Observation, Passage
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.page import Page
from wikigate.workflows.audit.conflicts import conflicts
from wikigate.workflows.audit.grounding import lost_qualifications, without_evidence
from wikigate.workflows.audit.passages import Statement, statements_of
from wikigate.workflows.audit.subjects import duplicates, names_in

_NEIGHBOURS = 8
_MOST_NAMESAKES = 3
_PAGES_KEPT_PARSED = 500


class Examination(BaseModel):
    """It holds for as long as the files in `read` have these versions.

    A likelihood of 1 is a finding. Anything less is a suspicion, for a model to settle.
    """

    read: dict[str, str | None]
    observations: list[tuple[Observation, float]]
    disputes: list[list[str]]
    names: dict[str, Passage]


class Examiner:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._catalog, self._layout = draft, draft.catalog, draft.layout
        self._parsed = lru_cache(_PAGES_KEPT_PARSED)(self._parse)
        self._evidence = lru_cache(_PAGES_KEPT_PARSED)(
            lambda path: draft.evidence(draft.layout.source_of(path))
        )

    def is_audited(self, info: PageInfo) -> bool:
        return info.status != "deprecated" and info.path != questions_path(self._draft.contract)

    def examine(self, info: PageInfo) -> Examination:
        (page, own), is_subject = self._parsed(info.path), self._draft.is_subject(info)
        text = " ".join([page.title, *(found.claim.text for found in own)])
        linked = self._catalog.at(sorted(page.linked_paths))[:_NEIGHBOURS]
        named = [p for name in (info.title, *info.aliases) for p in self._catalog.named(name)]
        alike = [*self._catalog.search(text, _NEIGHBOURS + 1), *self._catalog.search(info.title, 3)]
        near = {
            p.path: p
            for p in [*named[:_NEIGHBOURS], *alike, *linked]
            if self.is_audited(p) and p != info
        }
        others = [found for path in near for found in self._parsed(path)[1]]

        found = [*conflicts(own, others, is_subject)]
        found += lost_qualifications(page, own, self._evidence)
        found += [(observation, 1) for observation in without_evidence(page, own, self._is_summary)]
        for other in filter(self._draft.is_subject, near.values() if is_subject else ()):
            # A title that many pages have, such as Overview, names no subject.
            is_generic = other in named and len({p.path for p in named}) > _MOST_NAMESAKES
            if not (is_generic or self._are_related(page, self._parsed(other.path)[0])):
                found += duplicates(page, self._parsed(other.path)[0])
        cited = {cited.evidence for claim in page.claims for cited in claim.citations}
        return Examination(
            read={
                path: self._catalog.snapshot.version(path) for path in (page.path, *near, *cited)
            },
            observations=found,
            disputes=[
                [found.passage.text for found in statements if found.claim.row in block]
                for parsed, statements in map(self._parsed, [page.path, *near])
                for block in parsed.disputes
            ],
            names=names_in(own),
        )

    def _parse(self, path: str) -> tuple[Page, list[Statement]]:
        page = Page.read(self._catalog.snapshot, path, self._layout) or Page(path, "", self._layout)
        return page, statements_of(page)

    def _is_summary(self, path: str) -> bool:
        contract, page = self._draft.contract, self._parsed(path)[0]
        return (
            bool(page.field("resource"))
            or contract.type_named(page.field("type")) == contract.summary_type
        )

    def _are_related(self, one: Page, other: Page) -> bool:
        """A typed relation says that they are two things, and so do two resources."""
        resources = {page.field("resource") for page in (one, other)} - {""}
        return len(resources) == 2 or any(
            self._layout.resolve(page.path, target) == to.path
            for page, to in ((one, other), (other, one))
            for relation in self._draft.contract.relations
            for target in page.texts(relation)
        )
