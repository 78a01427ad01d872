"""Ranked pages, and on request ranked source evidence, from one wiki or several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikigate.errors import UsageError
from wikigate.reading.opening.library import OpenWiki
from wikigate.reading.searching.ranking import Ranked, Ranking
from wikigate.reading.searching.snippets import best_line, page_lines
from wikigate.settings import setting
from wikigate.wiki.catalog import Part
from wikigate.wiki.standing import TRUST_TIERS

LONGEST_QUERY = 20_000
MOST_HITS = 10_000


class Filters(NamedTuple):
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
    embeddings: str | None = None,
) -> list[Hit]:
    """Best first, without deprecated pages. With `evidence`, passages of the sources join in.

    `embeddings` names the model for hybrid ranking; the default is WIKIGATE_EMBEDDINGS.
    """
    wikis = [wikis] if isinstance(wikis, OpenWiki) else wikis
    ranking, found = best_pages(wikis, query, limit, filters, embeddings)
    hits = [_page_hit(wiki, page, ranking) for wiki, page in found]
    if evidence:
        hits += search_evidence(wikis, query, limit)
    return sorted(hits, key=lambda hit: -hit.score)[:limit]


def search_evidence(wikis: Sequence[OpenWiki], query: str, limit: int = 10) -> list[Hit]:
    ranking = _ranking(wikis, query, limit, "passages")
    found = _merged([(wiki, ranking.best(wiki.catalog, limit)) for wiki in wikis], limit)
    return [_evidence_hit(wiki, passage, ranking) for wiki, passage in found]


def best_pages(
    wikis: Sequence[OpenWiki],
    query: str,
    limit: int,
    filters: Filters | None = None,
    embeddings: str | None = None,
) -> tuple[Ranking, list[tuple[OpenWiki, Ranked]]]:
    ranking, keys = _ranking(wikis, query, limit, "pages"), (filters or Filters()).keys()
    model = embeddings or setting("WIKIGATE_EMBEDDINGS")
    if model and ranking.words:
        from wikigate.reading.searching.semantic.hybrid import hybrid_ranks

        return ranking, _merged(hybrid_ranks(wikis, query, ranking, keys, model, limit), limit)
    return ranking, _merged([(w, ranking.best(w.catalog, limit, keys)) for w in wikis], limit)


def _ranking(wikis: Sequence[OpenWiki], query: str, limit: int, part: Part) -> Ranking:
    if not 1 <= limit <= MOST_HITS:
        raise UsageError(f"The limit is {limit}. Give a number from 1 to {MOST_HITS:,}.")
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"The query is over {LONGEST_QUERY:,} characters. Shorten it.")
    return Ranking([wiki.catalog for wiki in wikis], query.encode(errors="replace").decode(), part)


def _merged(
    ranks: list[tuple[OpenWiki, list[Ranked]]], limit: int
) -> list[tuple[OpenWiki, Ranked]]:
    found = ((wiki, one) for wiki, ranked in ranks for one in ranked)
    return sorted(found, key=lambda pair: -pair[1].score)[:limit]


def _page_hit(wiki: OpenWiki, found: Ranked, ranking: Ranking) -> Hit:
    [info] = wiki.catalog.at([found.path])
    line, snippet = best_line(page_lines(wiki.text(found.path) or ""), ranking.weights)
    return Hit(
        found.path, info.title, round(found.score, 4), snippet or info.description, line,
        wiki.name, "page", info.type, info.trust, info.is_stale,
    )  # fmt: skip


def _evidence_hit(wiki: OpenWiki, found: Ranked, ranking: Ranking) -> Hit:
    evidence, (first, last) = wiki.evidence(found.path), found.lines
    lines = [(n, evidence.text(n)) for n in range(first, last + 1) if evidence.is_citable(n)]
    line, snippet = best_line(lines, ranking.weights)
    source = wiki.layout.source_of(found.path)
    return Hit(found.path, source, round(found.score, 4), snippet, line, wiki.name, "evidence")
