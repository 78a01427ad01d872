import random

from tests.support.reading import bundle, note
from wikigate.reading.opening.library import open_wiki
from wikigate.reading.searching import ranking


def test_passing_over_pages_with_only_common_words_changes_no_ranking(tmp_path, monkeypatch):
    chance, words = random.Random(0), [f"w{number}" for number in range(40)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]

    def text(most):
        return " ".join(chance.choices(words, weights, k=chance.randint(1, most)))

    pages = {f"{number}.md": note(text(20), title=text(2)) for number in range(300)}
    catalog, queries = open_wiki(bundle(tmp_path, pages)).catalog, [text(5) for _ in range(80)]

    def ranked(few):
        monkeypatch.setattr(ranking, "_FEW_PAGES", few)
        found = (ranking.Ranking([catalog], query).best(catalog, 30) for query in queries)
        return [sorted((round(one.score, 9), one.path) for one in best) for best in found]

    assert ranked(few=0) == ranked(few=len(pages))
