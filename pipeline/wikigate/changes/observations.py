"""What an audit finds, as its output, an ingest's record and the review all hold it."""

from typing import Literal

from pydantic import Field

from wikigate.contract.forms import Form
from wikigate.wiki.layout import short_hash

Kind = Literal[
    "disagreement", "overtaken", "lost-qualification", "should-merge", "no-evidence", "missing-page"
]
HEADINGS: dict[Kind, str] = {
    "disagreement": "Pages that disagree",
    "overtaken": "Claims overtaken by newer sources",
    "lost-qualification": "Qualifications that were lost",
    "should-merge": "Pages that should merge",
    "no-evidence": "Claims without primary evidence",
    "missing-page": "Subjects that lack a page",
}


class Passage(Form):
    path: str
    line: int
    text: str
    date: str = Field(default="", description="The date that its newest source gives itself.")


class Observation(Form):
    kind: Kind
    message: str
    passages: tuple[Passage, ...]
    by: str = Field(default="rules", description="`rules`, or the model that judged it.")

    @property
    def id(self) -> str:
        """The same wherever the passages stand."""
        return short_hash(self.kind, *sorted(passage.text for passage in self.passages), length=16)
