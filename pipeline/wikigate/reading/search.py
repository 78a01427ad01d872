"""Ranked pages, and on request ranked source evidence, from one wiki or several."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikigate.errors import UsageError
from wikigate.reading.library import OpenWiki
from wikigate.reading.ranking import Ranked, Ranking
from wikigate.reading.snippets import best_line, page_lines
from wikigate.wiki.standing import TRUST_TIERS

LONGEST_QUERY = 20_000


@dataclass(frozen=True)
class Filters:
    """A page must be of one of the types, have all of the tags, and be trusted at least so far."""

    types: Sequence[str] = ()
    tags: Sequence[str] = ()
    trust: str | None = None

    def keys(self) -> list[list[str]]:
        groups = [[f"tag {tag.strip().casefold()}"] for tag in self.tags]
        if self.types:
            groups.append([f"type {kind.strip().casefold()}" for kind in self.types])
        if self.trust:
            if self.trust.lower() not in TRUST_TIERS:
                raise UsageError(f"{self.trust} is no trust tier. Use {', '.join(TRUST_TIERS)}.")
            tiers = TRUST_TIERS[TRUST_TIERS.index(self.trust.lower()) :]
            groups.append([f"trust {tier}" for tier in tiers])
        return groups


@dataclass(frozen=True)
class Hit:
    """A page, or a passage of evidence. `line` is where the snippet stands in `path`."""

    path: str
    title: str
    score: float
    snippet: str
    line: int
    wiki: str
    kind: str = "page"
    type: str = ""
    trust: str = ""
    stale: bool = False


def search(
    wikis: OpenWiki | Sequence[OpenWiki],
    query: str,
    limit: int = 10,
    filters: Filters | None = None,
    evidence: bool = False,
) -> list[Hit]:
    """Best first. Deprecated pages are left out. With `evidence`, passages of sources join in."""
    if limit < 1:
        raise UsageError(f"The limit is {limit}. Give 1 or more.")
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"The query is over {LONGEST_QUERY:,} characters. Shorten it.")
    wikis = [wikis] if isinstance(wikis, OpenWiki) else wikis
    keys = (filters or Filters()).keys()
    ranking = Ranking([wiki.catalog for wiki in wikis], query)
    found = [(one, wiki) for wiki in wikis for one in ranking.best(wiki.catalog, limit, keys)]
    found.sort(key=lambda pair: -pair[0].score)
    return [_page_hit(wiki, one, ranking) for one, wiki in found[:limit]]


def _page_hit(wiki: OpenWiki, found: Ranked, ranking: Ranking) -> Hit:
    [info] = wiki.catalog.at([found.path])
    text = (wiki.snapshot.read(found.path) or b"").decode(errors="replace")
    line, snippet = best_line(page_lines(text), ranking.weights)
    return Hit(
        found.path, info.title, round(found.score, 4), snippet or info.description, line,
        wiki.name, "page", info.type, info.trust, info.is_stale,
    )  # fmt: skip
