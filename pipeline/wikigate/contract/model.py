"""The contract's shape. Its JSON Schema, the prompt, the gate and AGENTS.md all come from here."""

import hashlib
import re
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from wikigate.contract.forms import Form, UnknownKeyError
from wikigate.contract.paths import CHANGELOG_PATH as CHANGELOG_PATH
from wikigate.contract.paths import CONTRACT_PATH as CONTRACT_PATH

FIELDS_CODE_WRITES = ("type", "title", "description", "generated", "sources")
NOT_FOUND = "The wiki does not cover this."


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def is_plain_folder(folder: str) -> bool:
    return folder == "." or all(re.fullmatch(r"\w[\w .-]*", part) for part in folder.split("/"))


def _plain_folder(folder: str) -> str:
    folder = folder.replace("\\", "/").removeprefix("./").rstrip("/")
    if not is_plain_folder(folder):
        raise ValueError("should be a folder inside the repository, such as wiki or docs/wiki")
    return folder


def _owner(name: str) -> str:
    if not re.fullmatch(r"@?[\w-]+(/[\w.-]+)?", name):
        raise ValueError("should be a GitHub user or team, such as '@ada' or '@acme/editors'")
    return "@" + name.removeprefix("@")


AnyCase = BeforeValidator(_lowered)
Folder = Annotated[str, AfterValidator(_plain_folder)]
PageAction = Literal["merge", "split", "rename", "retire", "tidy", "link", "migrate"]
Workflow = Literal["page", "ingest", "apply", "undo", "promote"]
Operation = Literal["create", "extend", "dispute", "withdraw"]
Operations = tuple[Annotated[Operation, AnyCase], ...]

OPERATION_MEANINGS: dict[Operation, str] = {
    "create": "create a page",
    "extend": "add claims and citations to a page",
    "dispute": "show that two claims disagree",
    "withdraw": "delete claims whose evidence is gone",
}


class Folders(Form):
    sources: Folder = "raw"
    wiki: Folder = Field(default="wiki", description="`.` if the pages start at the top.")

    @model_validator(mode="after")
    def _apart(self) -> Self:
        sources, wiki = (f"{name.casefold()}/" for name in (self.sources, self.wiki))
        in_schema = any(name.startswith("schema/") for name in (sources, wiki))
        if wiki.startswith(sources) or in_schema or self.sources == ".":
            raise ValueError("sources, wiki and schema must be separate folders")
        return self


class PageType(Form):
    folder: Folder
    description: str = Field(description="Shown in the root index, and to the model.")
    role: Annotated[Literal["summary", "subject", "synthesis"], AnyCase] = Field(
        default="subject", description="An ingest writes one summary per source, and any subjects."
    )
    required: tuple[str, ...] = Field(
        default=("title", "description"), description="Frontmatter keys."
    )
    defaults: dict[str, str] = Field(
        default={}, description="Frontmatter that each new page starts with."
    )

    @model_validator(mode="after")
    def _can_be_written(self) -> Self:
        written = {*FIELDS_CODE_WRITES, *self.defaults}
        if self.role == "summary":
            written.add("resource")
        if self.role != "synthesis" and (missing := sorted(set(self.required) - written)):
            raise ValueError(f"new pages could not fill {missing[0]}; give it under defaults")
        return self


class Permissions(Form):
    ingest: Operations = ("create", "extend", "dispute", "withdraw")
    apply: Operations = ("create", "extend", "dispute", "withdraw")
    undo: Operations = ("withdraw",)
    page: tuple[Annotated[PageAction, AnyCase], ...] = get_args(PageAction)
    promote: Operations = ("create", "extend", "dispute")


class Limits(Form):
    pages: PositiveInt = Field(default=40, description="Pages that one change may add claims to.")
    claims: PositiveInt = Field(default=200, description="Claims that one change may add.")
    tokens: PositiveInt = Field(
        default=200_000, description="Model tokens that one change may use."
    )
    cost: PositiveFloat | None = Field(default=None, description="Money per change; needs prices.")
    source_tokens: PositiveInt = Field(default=1_000_000, description="The longest source to plan.")
    page_words: PositiveInt | None = Field(default=None, description="Lint reports longer pages.")
    open_changes: PositiveInt = Field(default=20, description="Pull requests open at one time.")


class Prices(Form):
    """Per million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat


class Review(Form):
    owners: tuple[Annotated[str, AfterValidator(_owner)], ...] = Field(
        default=(),
        description="Review deletions, reorganisations, broad changes and this contract.",
    )
    broad_pages: PositiveInt = Field(
        default=15, description="More existing pages than this is broad."
    )


class AuditSettings(Form):
    tokens: PositiveInt = Field(default=50_000, description="Model tokens that one audit may use.")
    hub_links: NonNegativeInt = Field(
        default=8,
        description="An ingest audits a page that this many others link to. 0 turns that off.",
    )


def _relation(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or name in _FIELDS_WITH_A_MEANING:
        raise ValueError("should be a frontmatter key of its own, such as review_of")
    return name


_FIELDS_WITH_A_MEANING = {
    *FIELDS_CODE_WRITES,
    *("aliases", "tags", "resource", "status", "verified", "stale_after", "superseded_by"),
}
_DEFAULT_RELATIONS = {
    "revises": "This page is a later version of the other.",
    "follows": "This page comes after the other in a series.",
    "review_of": "This page assesses the other.",
}
_DEFAULT_TYPES = {
    "Document": ("documents", "One summary per source.", "summary"),
    "Entity": ("entities", "People, organisations, products and systems.", "subject"),
    "Concept": ("concepts", "Ideas, terms and processes.", "subject"),
    "Synthesis": ("syntheses", "Answers that draw on several pages.", "synthesis"),
}


def _default_types() -> dict[str, PageType]:
    return {
        name: PageType.model_validate({"folder": folder, "description": about, "role": role})
        for name, (folder, about, role) in _DEFAULT_TYPES.items()
    }


class Contract(Form):
    """What a change to this wiki may do. Always read from the base branch."""

    version: PositiveInt = Field(description="Raise it, with a migration note, at every change.")
    purpose: str = "A team's knowledge, with every claim traced to its source."
    language: str = Field(default="English", description="The language that pages are written in.")
    folders: Folders = Field(default_factory=Folders)
    links: Annotated[Literal["markdown", "wikilinks"], AnyCase] = Field(
        default="markdown", description="How a claim links to another page."
    )
    exclude: tuple[str, ...] = Field(
        default=(), description="Sources to skip, as patterns or folders."
    )
    page_types: dict[str, PageType] = Field(default_factory=_default_types)
    tags: tuple[str, ...] = Field(
        default=(), description="The tags that a plan may give to a page."
    )
    relations: dict[Annotated[str, AnyCase, AfterValidator(_relation)], str] = Field(
        default=_DEFAULT_RELATIONS, description="What `page link` may record, with its meaning."
    )
    audit: AuditSettings = Field(default_factory=AuditSettings)
    operations: Permissions = Field(default_factory=Permissions)
    limits: Limits = Field(default_factory=Limits)
    prices: Prices | None = Field(default=None, validate_default=True)
    lint: dict[Annotated[str, AnyCase], Annotated[Literal["error", "warning", "off"], AnyCase]] = (
        Field(default={}, description="Severity by lint rule.")
    )
    review: Review = Field(default_factory=Review)
    coverage: float = Field(
        default=0.5,
        ge=0,
        le=1,
        description="Below this share of lines cited, the model is asked again.",
    )
    guidance: str = Field(default="", description="House style, given to the model word for word.")
    not_found: str = Field(
        default=NOT_FOUND, min_length=1, description="What `ask` says when it finds no answer."
    )

    @field_validator("page_types")
    @classmethod
    def _has_the_roles(cls, types: dict[str, PageType]) -> dict[str, PageType]:
        roles = [page_type.role for page_type in types.values()]
        if roles.count("summary") != 1 or "subject" not in roles:
            raise ValueError("needs exactly one type with role summary, and at least one subject")
        return types

    @field_validator("lint")
    @classmethod
    def _names_real_rules(cls, severities: dict[str, str], info: Any) -> dict[str, str]:
        for rule in severities if info.context else ():
            if rule not in info.context["rules"]:
                raise UnknownKeyError(rule, info.context["rules"])
        return severities

    @field_validator("prices")
    @classmethod
    def _priced_if_capped(cls, prices: Prices | None, info: Any) -> Prices | None:
        if prices is None and "limits" in info.data and info.data["limits"].cost:
            raise ValueError("limits.cost needs prices, as {input: 2.5, output: 10}")
        return prices

    @property
    def summary_type(self) -> str:
        return next(name for name, kind in self.page_types.items() if kind.role == "summary")

    @property
    def subject_types(self) -> list[str]:
        return [name for name, kind in self.page_types.items() if kind.role == "subject"]

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]

    def type_named(self, name: str) -> str | None:
        return next((t for t in self.page_types if t.casefold() == name.strip().casefold()), None)

    def allows(self, workflow: Workflow, operation: Operation) -> bool:
        return operation in getattr(self.operations, workflow)

    def excludes(self, source: str) -> bool:
        """Patterns match from the sources folder or at any depth below it, in any letter case."""
        prefix = f"{self.folders.sources}/".casefold()
        path = f"/{source.casefold().removeprefix(prefix)}/"
        return any(
            fnmatchcase(path, f"*/{pattern.casefold().removeprefix(prefix).strip('/')}/*")
            for pattern in self.exclude
        )

    def cost_of(self, input_tokens: int, output_tokens: int) -> float | None:
        if self.prices is None:
            return None
        return (input_tokens * self.prices.input + output_tokens * self.prices.output) / 1e6
