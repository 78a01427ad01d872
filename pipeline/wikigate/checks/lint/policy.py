"""What lint needs of a contract, as plain values that can be cached and sent to a worker."""

from typing import TYPE_CHECKING, NamedTuple

from wikigate.checks.lint.rules import Level

if TYPE_CHECKING:
    from wikigate.contract.model import Contract


class Policy(NamedTuple):
    """`types` holds each type's name, role, folder and required fields, by its lower-case name."""

    types: dict[str, tuple[str, str, str, tuple[str, ...]]]
    tags: tuple[str, ...]
    page_words: int | None
    severities: dict[str, Level]
    relations: tuple[str, ...]

    @classmethod
    def of(cls, contract: "Contract") -> "Policy":
        types = {
            name.casefold(): (name, str(kind.role), kind.folder, kind.required)
            for name, kind in contract.page_types.items()
        }
        words, relations = contract.limits.page_words, tuple(contract.relations)
        return cls(types, contract.tags, words, dict(contract.lint), relations)
