"""What the catalog knows of a page without opening it."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wikigate.wiki.standing import TRUST_TIERS, is_past, trust_of

if TYPE_CHECKING:
    from wikigate.wiki.page import Page

# The catalog's key for pages that searches leave out.
DEPRECATED = "status deprecated"


@dataclass(frozen=True)
class PageInfo:
    path: str
    title: str
    type: str
    description: str
    aliases: tuple[str, ...]
    tags: tuple[str, ...] = ()
    trust: str = TRUST_TIERS[0]
    status: str = ""
    stale_after: str = ""

    @classmethod
    def of(cls, page: "Page") -> "PageInfo":
        return cls(
            page.path,
            page.title,
            page.field("type"),
            page.field("description"),
            tuple(page.texts("aliases")),
            tuple(page.texts("tags")),
            trust_of(page),
            page.field("status").lower(),
            page.field("stale_after"),
        )

    @property
    def is_stale(self) -> bool:
        return is_past(self.stale_after)

    def dumps(self) -> str:
        return json.dumps(list(vars(self).values()))

    @classmethod
    def loads(cls, stored: str) -> "PageInfo":
        path, title, kind, description, aliases, tags, *rest = json.loads(stored)
        return cls(path, title, kind, description, tuple(aliases), tuple(tags), *rest)
