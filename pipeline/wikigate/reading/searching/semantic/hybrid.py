"""Ranks pages by their words and their meaning together."""

from collections.abc import Sequence

from wikigate.errors import UsageError
from wikigate.reading.opening.library import OpenWiki
from wikigate.reading.searching.ranking import Ranked, Ranking, allowed

_POOL = 200
_MEANING = 0.5
# A page that shares no word with the query must be at least this close to it.
_LEAST_COSINE = 0.2


def hybrid_ranks(
    wikis: Sequence[OpenWiki],
    query: str,
    ranking: Ranking,
    keys: Sequence[Sequence[str]],
    name: str,
    limit: int,
) -> list[tuple[OpenWiki, list[Ranked]]]:
    """Both scores run from 0 to 1 whatever the query, so a weak match by words counts little."""
    try:
        from wikigate.reading.searching.semantic.embedders import embedder
        from wikigate.reading.searching.semantic.vectors import similarities

        model = embedder(name)
    except ModuleNotFoundError as missing:
        raise UsageError(
            f"Semantic search needs {missing.name}. "
            'Run `pip install ".[semantic]"` in a checkout of wikigate.'
        ) from None
    vector, ranks = model.embed([query.encode(errors="replace").decode()])[0], []
    condition, values = allowed(keys)
    for wiki in wikis:
        by_words = {r.path: r.score for r in ranking.best(wiki.catalog, max(limit, _POOL), keys)}
        cosines = similarities(wiki, model, vector)
        ranked = [
            Ranked((1 - _MEANING) * by_words.get(path, 0) + _MEANING * max(cosine, 1e-9), path, ())
            for (path,) in wiki.catalog.rows(f"SELECT path FROM pages WHERE {condition}", values)
            if (cosine := cosines.get(path, 0)) >= _LEAST_COSINE or path in by_words
        ]
        ranks.append((wiki, ranked))
    return ranks
