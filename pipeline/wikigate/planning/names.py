"""What a source says about names: which it defines as acronyms, and which are forms of others."""

import re
from collections.abc import Iterator
from functools import cached_property

from rapidfuzz import fuzz, process

from wikigate.changes.draft import Draft
from wikigate.checks.claims import content_words
from wikigate.sources.evidence import Evidence
from wikigate.wiki.layout import name_key
from wikigate.wiki.subjects import singular_words, subject_key

_SHORT = r"[A-Z][\w&.-]{0,9}[A-Z\d.]s?"
_DEFINITION = re.compile(
    rf"\((?:the )?[\"“]?(?P<short>{_SHORT})[\"”]?\)"
    rf"|\b(?P<first>{_SHORT}) \((?P<long>[^()]{{5,100}})\)"
)
_MINOR_WORDS = {"a", "an", "and", "at", "de", "for", "in", "of", "on", "the", "to"}
NEAR_MATCH = 86


def is_acronym_of(short: str, long: str) -> bool:
    letters, words = subject_key(short), name_key(long).split()
    pattern = "".join(
        re.escape(word[0]) + "?" * (word in _MINOR_WORDS and position > 0)
        for position, word in enumerate(words)
    )
    return len(words) > 1 and bool(re.fullmatch(pattern, letters))


def acronyms_in(text: str) -> Iterator[tuple[str, str]]:
    """Each short form that the text defines in brackets, with its long form."""
    for found in _DEFINITION.finditer(text):
        if found["first"] and is_acronym_of(found["first"], found["long"]):
            yield found["first"], found["long"]
        elif short := found["short"]:
            words = text[max(found.start() - 150, 0) : found.start()].split("\n")[-1].split()
            phrases = (" ".join(words[start:]) for start in reversed(range(len(words))))
            if long := next((phrase for phrase in phrases if is_acronym_of(short, phrase)), None):
                yield short, long


class SourceNames:
    def __init__(self, evidence: Evidence) -> None:
        self._text = "\n".join(evidence.lines[1:])
        self._defined: dict[str, str] = {}
        for short, long in acronyms_in(self._text):
            self._defined.setdefault(subject_key(short), long)
            self._defined.setdefault(subject_key(long), short)

    @cached_property
    def words(self) -> frozenset[str]:
        return content_words(self._text)

    def other_form(self, name: str) -> str | None:
        """The acronym that the source defines for this name, or the other way round."""
        return self._defined.get(subject_key(name))

    def uses_as_name(self, alias: str, title: str) -> bool:
        """Whether the source calls the subject this, other than inside its full title."""
        if f"{title} ({alias})" in self._text or f"{alias} ({title})" in self._text:
            return True
        if subject_key(alias) == subject_key(title):
            return True
        few, many = sorted((singular_words(alias), singular_words(title)), key=len)
        is_form = few in (many[: len(few)], many[-len(few) :]) or is_acronym_of(alias, title)
        text = self._text.replace(title, "") if alias in title else self._text
        return (is_form or is_acronym_of(title, alias)) and alias in text


def near_match(title: str, draft: Draft) -> str | None:
    """The title of a page that may have the same subject, though the rules keep the two apart."""
    known = draft.catalog.titles()
    types = set(filter(draft.is_subject_type, {page_type for _, page_type in known}))
    titles = {name.casefold(): name for name, page_type in known if page_type in types}
    key = title.casefold()
    words = key.split()
    for other in titles:
        if other.startswith(f"{key} ") or (len(words) > 1 and other == " ".join(words[:-1])):
            return titles[other]
    found = process.extractOne(key, list(titles), scorer=fuzz.ratio, score_cutoff=NEAR_MATCH)
    same_key = (page.title for page in draft.catalog.named(title) if draft.is_subject(page))
    return titles[found[0]] if found else next(same_key, None)
