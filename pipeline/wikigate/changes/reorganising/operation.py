"""A reorganisation as its record holds it, and the account that a reviewer reads."""

from dataclasses import dataclass

from pydantic import Field

from wikigate.contract.forms import Form
from wikigate.contract.model import PageAction


class Reorganisation(Form):
    """What a person asked for. It is worked out afresh on whatever the base branch holds."""

    action: PageAction
    page: str = Field(default="", description="The path of the page that it is done to.")
    other: str = Field(default="", description="The page merged into, linked to or taking over.")
    title: str = Field(default="", description="The new title, in a rename or a split.")
    type: str = Field(default="", description="The type of the page that is split off.")
    sections: tuple[str, ...] = Field(default=(), description="To split off, or to put first.")
    claims: tuple[str, ...] = Field(default=(), description="Ids of statements to split off.")
    relation: str = ""
    types: dict[str, str] = Field(default={}, description="In a migration: new names by old.")
    folders: tuple[str, ...] = Field(default=(), description="In a migration: former folders.")

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.page, self.other) if path]


@dataclass(frozen=True)
class Step:
    """One thing that happened, in plain text, and the file that shows it."""

    kind: str
    text: str
    path: str


@dataclass(frozen=True)
class Account:
    title: str
    steps: list[Step]
