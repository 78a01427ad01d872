"""How much of a question each statement of the best pages speaks to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log

from wikigate.reading.answering.statements import Statement, still_standing
from wikigate.reading.opening.library import OpenWiki
from wikigate.reading.searching.matching import terms_in
from wikigate.reading.searching.ranking import Ranking
from wikigate.reading.searching.search import best_pages
from wikigate.wiki.page import Page
from wikigate.wiki.terms import SMALL_WORDS, words_of

_PAGES = 6
_ENOUGH_COVER = 0.4
_HEADING_ALONE = 0.7
# In a small wiki, how many pages hold a word says little about its rarity.
_IMAGINED_PAGES = 50
_KIND_OF_ANSWER = re.compile(
    r"\bhow (?:long|old|far|often|large|big|soon)\b|\b(?:wh(?:at|ich)) (?:kind|type|sort|year)s?\b"
    r"|\b(?:the )?name of\b|\b(?:called|named|known as)\W*$|^\W*(?:name|describe|explain|list)\b"
    r"|\b(?:please|(?:does the wiki|do we) (?:say|know))\b",
    re.IGNORECASE,
)
_WANTS_FIGURE = re.compile(
    r"\bhow (?:many|much|long|old|far)\b|^\W*when\b|\bwh(?:at|ich) (?:year|date|percent)"
    r"|多少|哪一?年|何时|什么时候",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"\d|[二两三四五六七八九十百千万]|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve"
    r"|half|hundred|thousand|million)\b",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=\w )[A-Z][^\W_]+|\b\d{2,}\b")
# It makes a name of small words, as in "What is IT?".
_CAPITAL_WITHIN = re.compile(r"\w [A-Z]\w")


@dataclass(frozen=True)
class Candidate:
    """`cover` is the share of the question that the statement and its surroundings hold."""

    statement: Statement
    score: float
    cover: float
    is_on_topic: bool

    @property
    def is_fit(self) -> bool:
        """Whether it could stand as the answer, going by words alone."""
        return self.is_on_topic and self.cover >= _ENOUGH_COVER


def candidates(wikis: Sequence[OpenWiki], question: str, embeddings: str | None) -> list[Candidate]:
    """Best first."""
    if SMALL_WORDS.issuperset(words_of(question)) and not _CAPITAL_WITHIN.search(question):
        return []
    core = _KIND_OF_ANSWER.sub(" ", question)
    ranking, pages = best_pages(wikis, core, _PAGES, embeddings=embeddings)
    names = _names_in(question, ranking)
    if names and not embeddings and not any(ranking.holding[name] for name in names):
        # It asks about something that no page names, whatever other words the pages share with it.
        return []
    found = []
    for wiki, ranked in pages:
        page = Page(ranked.path, wiki.text(ranked.path) or "", wiki.layout)
        found += _weighed(wiki, page, question, ranking, ranked.score / pages[0][1].score)
    return sorted(found, key=lambda candidate: -candidate.score)


def _names_in(question: str, ranking: Ranking) -> set[str]:
    return set(words_of(" ".join(_NAME.findall(question)))).intersection(ranking.words)


def _weighed(
    wiki: OpenWiki, page: Page, question: str, ranking: Ranking, page_score: float
) -> list[Candidate]:
    weights = {
        word: log(1 + (ranking.size + _IMAGINED_PAGES) / (ranking.holding[word] + 1))
        for word in ranking.words
    }
    total = sum(weights.values())

    def share(words: Iterable[str]) -> float:
        return sum(weights[word] for word in sorted(words)) / total

    statements = still_standing(wiki, page)
    texts = [statement.text for statement in statements]
    sections = list({statement.section for statement in statements})
    titled, *held = terms_in([" ".join([page.title, *page.texts("aliases")]), *texts], weights)
    headed = dict(zip(sections, terms_in(sections, weights), strict=True))
    phrases = [term for term in ranking.weights if term not in weights]
    joined = terms_in(texts, phrases)
    on_page = titled.union(*held, *headed.values())
    names = _names_in(question, ranking)
    asked = weights.keys() - names - titled
    wants_figure = bool(_WANTS_FIGURE.search(question))
    found = []
    for at, statement in enumerate(statements):
        own = held[at] | headed[statement.section]
        near = own.union(titled, *held[max(at - 1, 0) : at + 2])
        cover = (share(own | titled) + share(near)) / 2
        has_figure = wants_figure and bool(_FIGURE.search(statement.text))
        score = cover + share(held[at]) / 2 + page_score / 4 + has_figure / 10
        score += len(joined[at]) / max(len(phrases), 1) / 5
        # A line that only leads in to a list or table says little itself.
        score -= statement.text.endswith((":", "：")) / 4
        # A heading speaks for the sentences under it only if it is much the same question.
        is_headed = bool(asked & own) and share(own | titled) >= _HEADING_ALONE
        is_on_topic = names <= on_page and (not asked or bool(asked & held[at]) or is_headed)
        # One word in common is chance, unless the question has no more.
        is_on_topic &= len(near) >= min(2, len(weights))
        found.append(Candidate(statement, score, cover, is_on_topic))
    return found
