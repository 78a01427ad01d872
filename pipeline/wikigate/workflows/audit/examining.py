"""What the rules make of one page, beside the few pages that search finds closest to it."""

from functools import cache, lru_cache

from pydantic import BaseModel

from wikigate.changes.draft import Draft
from wikigate.changes.filing.questions import questions_path
from wikigate.changes.observations import Observation, Passage
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.page import Page
from wikigate.workflows.audit.conflicts import conflicts
from wikigate.workflows.audit.grounding import lost_qualifications, without_evidence
from wikigate.workflows.audit.neighbours import Neighbours
from wikigate.workflows.audit.passages import Digest, digest_of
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
        self._neighbours = Neighbours(draft.catalog)
        self._page = lru_cache(_PAGES_KEPT_PARSED)(self._read)
        self._digest = cache(lambda path: digest_of(self._page(path), draft.contract.relations))
        self._version = cache(draft.catalog.snapshot.version)
        self._evidence = lru_cache(_PAGES_KEPT_PARSED)(
            lambda path: draft.evidence(draft.layout.source_of(path))
        )

    def is_audited(self, info: PageInfo) -> bool:
        return info.status != "deprecated" and info.path != questions_path(self._draft.contract)

    def examine(self, info: PageInfo) -> Examination:
        page, digest = self._page(info.path), self._digest(info.path)
        own, is_subject = digest.statements, self._draft.is_subject(info)
        text = " ".join([page.title, *(found.text for found in own)])
        linked = self._catalog.at(sorted(page.linked_paths))[:_NEIGHBOURS]
        named = [p for name in (info.title, *info.aliases) for p in self._catalog.named(name)]
        alike = [*self._neighbours.of(text, _NEIGHBOURS + 1), *self._neighbours.of(info.title, 3)]
        near = {
            p.path: p
            for p in [*named[:_NEIGHBOURS], *alike, *linked]
            if self.is_audited(p) and p != info
        }
        others = [found for path in near for found in self._digest(path).statements]

        found = [*conflicts(own, others, is_subject)]
        found += lost_qualifications(page, own, self._evidence)
        found += [(observation, 1) for observation in without_evidence(page, own, self._is_summary)]
        for other in filter(self._draft.is_subject, near.values() if is_subject else ()):
            # A title that many pages have, such as Overview, names no subject.
            is_generic = other in named and len({p.path for p in named}) > _MOST_NAMESAKES
            if not (is_generic or _are_related(digest, self._digest(other.path))):
                found += duplicates(digest, self._digest(other.path))
        cited = {cited.evidence for claim in page.claims for cited in claim.citations}
        return Examination(
            read={path: self._version(path) for path in (page.path, *near, *cited)},
            observations=found,
            disputes=[sides for p in (page.path, *near) for sides in self._digest(p).disputes],
            names=names_in(own),
        )

    def _read(self, path: str) -> Page:
        return Page.read(self._catalog.snapshot, path, self._layout) or Page(path, "", self._layout)

    def _is_summary(self, path: str) -> bool:
        contract, page = self._draft.contract, self._page(path)
        return (
            bool(page.field("resource"))
            or contract.type_named(page.field("type")) == contract.summary_type
        )


def _are_related(one: Digest, other: Digest) -> bool:
    """A typed relation says that they are two things, and so do two resources."""
    resources = {one.resource, other.resource} - {""}
    return len(resources) == 2 or one.path in other.related or other.path in one.related
