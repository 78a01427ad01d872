"""A wiki's own question set: does a search by words still find what each question needs?"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from pydantic import Field, PositiveInt, model_validator

from wikigate.changes.plan import Texts
from wikigate.contract.forms import Form, read_saved_form
from wikigate.reading.searching.ranking import Ranking
from wikigate.wiki.catalog import Catalog
from wikigate.wiki.layout import Layout
from wikigate.wiki.page import Page

QUESTIONS_PATH = "schema/questions.yaml"


class Question(Form):
    question: str = Field(min_length=1, max_length=2000)
    source: str = ""
    pages: Texts = ()

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not (self.source or self.pages):
            raise ValueError("expects nothing; add `source`, `pages` or both")
        return self


class QuestionSet(Form):
    questions: tuple[Question, ...] = Field(max_length=5000)
    top: PositiveInt = Field(default=5, le=100, description="How many of the best pages count.")
    large_change: PositiveInt = Field(
        default=20, description="The gate runs the set on a change with this many new claims."
    )


@dataclass(frozen=True)
class Result:
    """`missed` names each expectation that was not met, and `regressed` those that once were."""

    question: str
    found: list[str]
    missed: list[str]
    regressed: list[str]


def read_question_set(data: bytes, name: str = QUESTIONS_PATH) -> QuestionSet:
    return read_saved_form(QuestionSet, data, name)


def evaluate(questions: QuestionSet, wiki: Catalog, before: Catalog | None) -> list[Result]:
    """With no earlier wiki to compare with, every miss counts as a regression."""
    layouts = [catalog.layout for catalog in (wiki, before) if catalog]
    now = _Examiner(wiki, questions.top, layouts)
    answers = [now.ask(question) for question in questions.questions]
    # Asked apart, since the two wikis may take turns in one index.
    earlier = _Examiner(before, questions.top, layouts) if before else None
    results = []
    for question, (found, missed) in zip(questions.questions, answers, strict=True):
        known = earlier.ask(question)[1] if earlier and missed else []
        regressed = [miss for miss in missed if miss not in known]
        results.append(Result(question.question, found, missed, regressed))
    return results


class _Examiner:
    """Paths count from the wiki's and the sources' folders, which a new contract may rename."""

    def __init__(self, catalog: Catalog, top: int, layouts: list[Layout]) -> None:
        self._catalog, self._layout, self._top = catalog, catalog.layout, top
        self._layouts = layouts
        self._sources: dict[str, set[str | None]] = {}

    def ask(self, question: Question) -> tuple[list[str], list[str]]:
        """The best pages, and what they lack."""
        best = Ranking([self._catalog], question.question).best(self._catalog, self._top)
        found = [one.path for one in best]
        missed = [f"page {name}" for name in question.pages if self._pages(name).isdisjoint(found)]
        wanted = self._spellings(question.source)
        if question.source and all(wanted.isdisjoint(self._cited(path)) for path in found):
            missed.append(f"source {question.source}")
        return found, missed

    def _pages(self, name: str) -> set[str]:
        inner = (name.removeprefix(layout.in_wiki("")) for layout in self._layouts)
        paths = {self._layout.in_wiki(f"{one.removesuffix('.md')}.md") for one in inner}
        return paths | {info.path for info in self._catalog.named(name)}

    def _spellings(self, source: str) -> set[str]:
        folders = (layout.sources.removeprefix("../") for layout in self._layouts)
        inner = (source.removeprefix(f"{folder}/") for folder in folders)
        return {source, *(f"{self._layout.sources}/{path}" for path in inner)}

    def _cited(self, path: str) -> set[str | None]:
        if path not in self._sources:
            page = Page.read(self._catalog.snapshot, path, self._layout)
            self._sources[path] = set(self._sources_of(page) if page else ())
        return self._sources[path]

    def _sources_of(self, page: Page) -> Iterator[str | None]:
        for claim in page.claims:
            yield from (self._layout.source_of(cited.evidence) for cited in claim.citations)
        # A page that cites no lines is taken at its frontmatter's word.
        entries: list[dict[str, Any]] = [] if page.claims else [page.fields, *page.sources]
        for resource in (str(entry.get("resource", "")) for entry in entries):
            yield from (resource, self._layout.resolve(page.path, resource))
