"""A plan: sentences that point at lines of one source, grouped under page titles."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from wikigate.contract.forms import Form
from wikigate.wiki.claims import claim_id

Verdict = Literal["supported", "doubtful", "unsupported"]
MAX_CITED_LINES = 12
MAX_EXCERPT_LINES = 60


def _line_numbers(value: Any) -> Any:
    """People also write `3`, `3, 5` and `3-5`."""
    numbers: list[Any] = []
    for item in value if isinstance(value, list | tuple) else str(value).split(","):
        span = re.fullmatch(r"\s*(\d{1,9})\s*[-–]\s*(\d{1,9})\s*", str(item))
        if span and 0 <= int(span[2]) - int(span[1]) < MAX_EXCERPT_LINES:
            numbers += range(int(span[1]), int(span[2]) + 1)
        else:
            numbers.append(item)
    return numbers


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


LineNumbers = Annotated[tuple[int, ...], BeforeValidator(_line_numbers)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class Claim(Form):
    text: str = Field(description="One sentence of plain text.")
    lines: LineNumbers = Field(description="The evidence lines that support it.")
    section: str = Field(default="", description="The heading to file it under; none for the lead.")
    excerpt: LineNumbers = Field(default=(), description="Table rows or code to copy under it.")
    corroborates: str = Field(
        default="", description="The id or text of a claim that says the same."
    )
    disputes: str = Field(default="", description="The id or text of a claim that it contradicts.")

    @property
    def id(self) -> str:
        return claim_id(self.text)


class PagePlan(Form):
    title: str = Field(description="An existing page's title or alias, or a new title.")
    type: str = Field(default="", description="A page type of the contract; needed for a new page.")
    description: str = ""
    aliases: Texts = ()
    tags: Texts = ()
    claims: tuple[Claim, ...] = ()


class Plan(Form):
    """What one source adds to the wiki. A page of the summary type is the source's summary."""

    source: str = Field(description="The source's path, such as raw/memo.md.")
    date: str = Field(default="", description="The date that the source gives itself.")
    pages: tuple[PagePlan, ...] = ()
    questions: Texts = Field(
        default=(), description="What the source leaves open, for the reviewer."
    )


class CheckedClaim(Claim):
    verdict: Verdict
    reasons: tuple[str, ...] = ()
    quote_hash: str = ""
    kept_by: str = Field(default="", description="The person who restored it over its verdict.")
    dropped_by: str = ""
    preferred: str = Field(
        default="", description="In a settled dispute, the id of the claim that holds."
    )
    markdown: str = Field(
        default="", description="A reviewer's own wording, which is written as it is."
    )

    @property
    def is_written(self) -> bool:
        return not self.dropped_by and (self.verdict != "unsupported" or bool(self.kept_by))


class CheckedPage(PagePlan):
    claims: tuple[CheckedClaim, ...] = ()


class Note(Form):
    """Something other than a claim that the reviewer should know of."""

    what: str
    reason: str


class CheckedPlan(Plan):
    """A plan after verification: the only kind that is ever applied."""

    pages: tuple[CheckedPage, ...] = ()
    left_out: tuple[Note, ...] = ()
    doubts: tuple[Note, ...] = ()

    def claims(self) -> Iterator[tuple[CheckedPage, CheckedClaim]]:
        return ((page, claim) for page in self.pages for claim in page.claims)

    def with_claims(
        self, change: Callable[[CheckedPage, CheckedClaim], CheckedClaim | None]
    ) -> "CheckedPlan":
        """None removes a claim, and a page goes with its last one."""
        pages = []
        for page in self.pages:
            claims = tuple(filter(None, (change(page, claim) for claim in page.claims)))
            if claims or not page.claims:
                pages.append(page.model_copy(update={"claims": claims}))
        return self.model_copy(update={"pages": tuple(pages)})
