"""Subjects, the phrases that mention them, and the words that name none."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wikigate.checks.claims.common_words import is_common_word
from wikigate.checks.claims.words import STOP_WORDS, is_unspaced, word_set
from wikigate.wiki.catalog import PageInfo

TOKEN = re.compile(r"[^\W\u3040-\u9fff]+(?:[-.&/][^\W\u3040-\u9fff]+)*(?:\+\+|#)?|['’]s\b|\S")
NAME_LINKS = word_set("of de da del van von der bin al du la upon & v")
DETERMINERS = word_set("a an the this each every any its their our your his her another")
# Nouns that any text repeats, and verbs and adjectives that pass for nouns.
VAGUE = word_set("""
    amount appendix area article aspect basis beginning case century chapter clause copy day decade
    default detail effect end event example extent fact fig figure following form group half hand
    hour idea item kind level line list lot majority manner matter member method minute month name
    need note number one order page paragraph part people percent period person place point problem
    process purpose question range reason respect rest result role section sense series set side
    size sort step table term thing time top total type use user value variety version way week
    whole word work world year first second third last next new old same given good great large
    small high low long early late later main major certain different various several similar
    two three four five six seven eight nine ten hundred thousand million billion like less least
    become became known made make take took get give include includes see say says set shown able
    city town country company government committee chair citizen community department neighborhood
    neighbourhood network program programme project system team theory
    north south east west northern southern eastern western central
""")
ADJECTIVE = re.compile(r"\w{2}(?:an|ese|ish|ic|al|ist|ine|ant|ern)$|^(?:French|Dutch|Greek|Swiss)$")


class Span(NamedTuple):
    start: int
    end: int


@dataclass(eq=False)
class Subject:
    """`mentions` maps a line to where in it the subject first appears.

    A `settled` subject is one that the wiki has or the source defines: one sentence earns its page.
    """

    title: str
    is_name: bool
    mentions: dict[int, Span] = field(default_factory=dict)
    short_forms: list[str] = field(default_factory=list)
    page: PageInfo | None = None
    settled: bool = False

    @property
    def aliases(self) -> list[str]:
        """The short forms that are safe to keep: a surname may be someone else's too."""
        first = self.title.split(" ")[0]
        return [
            form
            for form in self.short_forms
            if form != self.title
            and (form[-1].isupper() or (form == first and is_short_for(form, self.title)))
        ]

    def absorb(self, other: "Subject") -> None:
        for number, span in other.mentions.items():
            both = span, self.mentions.get(number, span)
            self.mentions[number] = min(both, key=lambda one: (one.start, -one.end))


@dataclass(frozen=True)
class Phrase:
    number: int
    start: int
    text: str
    before: str
    after: str

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))


def mentions_of(sentences: Mapping[int, str], name: str, any_case: bool) -> dict[int, Span]:
    edge = "" if is_unspaced(name) else r"[A-Za-z\d]"
    pattern = re.escape(name) if not edge else rf"(?<!{edge}){re.escape(name)}s?(?!{edge}|[+#])"
    search = re.compile(pattern, re.IGNORECASE if any_case else 0).search
    return {number: Span(*at.span()) for number, text in sentences.items() if (at := search(text))}


def phrase_at(number: int, tokens: list[re.Match[str]], start: int, end: int) -> Phrase:
    return Phrase(
        number,
        tokens[start].start(),
        tokens[start].string[tokens[start].start() : tokens[end - 1].end()],
        tokens[start - 1][0].lower() if start else "",
        tokens[end][0] if end < len(tokens) else ".",
    )


def ends_noun_phrase(after: str) -> bool:
    return not after.isalpha() or after in STOP_WORDS or after.endswith("ed")


def is_short_for(short: str, title: str) -> bool:
    """Northwind for Northwind Freight, or Tesla for Nikola Tesla."""
    words = title.split()
    if len(words) not in (2, 3) or is_common_word(short) or not NAME_LINKS.isdisjoint(words):
        return False
    if short == words[0]:
        is_firm = is_common_word(words[1]) or words[1] in ("Inc", "Ltd", "LLC", "GmbH", "Corp")
        return len(words) == 2 and is_firm and not ADJECTIVE.search(short)
    return short == words[-1] and words[0].lower() not in VAGUE and not is_common_word(words[0])
