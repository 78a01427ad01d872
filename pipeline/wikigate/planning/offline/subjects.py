"""What a text is about: the subjects found in it, joined with its title and the wiki's pages."""

import re
from collections.abc import Iterator, Mapping, Sequence

from wikigate.checks.claims.words import word_set
from wikigate.planning.names import is_acronym_of
from wikigate.planning.offline.concepts import find_concepts
from wikigate.planning.offline.names import find_names
from wikigate.planning.offline.phrases import (
    TOKEN,
    VAGUE,
    Subject,
    is_short_for,
    mentions_of,
)
from wikigate.planning.offline.unspaced import find_unspaced
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.subjects import subject_key

_DOCUMENT_WORDS = word_set("""
    about agenda changelog design draft faq guide handbook index introduction letter manual memo
    minutes note notes overview plan readme report review summary update
""")


def find_subjects(
    sentences: Mapping[int, str], known: Sequence[PageInfo], title: str
) -> list[Subject]:
    tokens = {number: list(TOKEN.finditer(text)) for number, text in sentences.items()}
    found = [
        *find_names(sentences, tokens),
        *find_concepts(sentences, tokens),
        *find_unspaced(sentences),
    ]
    found = _with_titular(found, title, sentences)
    subjects: dict[str, Subject] = {}
    for subject in [*_known(sentences, known, found), *found]:
        keys = [subject_key(name) for name in (subject.title, *subject.aliases)]
        if same := next((subjects[key] for key in keys if key in subjects), None):
            same.absorb(subject)
        else:
            spellings = subject.page.aliases if subject.page else ()
            subjects |= dict.fromkeys([*keys, *map(subject_key, spellings)], subject)
    return [subject for subject in dict.fromkeys(subjects.values()) if subject.mentions]


def _with_titular(found: list[Subject], title: str, sentences: Mapping[int, str]) -> list[Subject]:
    """An article is about its title, though it may say only Tesla, ABC or "the engine"."""
    words = title.split()
    if not re.fullmatch(r"[\w +#.-]+", title) or len(words) > 5 or _names_a_document(words):
        return found
    singular = re.sub(r"(?<=[^su]{3})s$", "", title)
    mentions = mentions_of(sentences, singular, any_case=len(title) > 3)
    is_name = not mentions_of(sentences, singular.lower(), any_case=False)
    titular = Subject(title, is_name, mentions)
    others = []
    for subject in found:
        is_acronym = subject.title.isupper() and is_acronym_of(subject.title, title)
        is_short = title.istitle() and len(words) == 2 and is_short_for(subject.title, title)
        is_part = subject_key(subject.title) in map(subject_key, (words[0], words[-1]))
        if is_acronym or is_short or (is_part and mentions):
            titular.absorb(subject)
            titular.short_forms.append(subject.title)
        else:
            others.append(subject)
    return [titular, *others] if len(titular.mentions) >= 2 else found


def _names_a_document(words: list[str]) -> bool:
    return " ".join(words).lower() in VAGUE or any(
        word.lower() in _DOCUMENT_WORDS for word in words
    )


def _known(
    sentences: Mapping[int, str], known: Sequence[PageInfo], found: list[Subject]
) -> Iterator[Subject]:
    for page in known:
        subject = Subject(page.title, is_name=True, page=page, settled=True)
        for name in filter(str.strip, (page.title, *page.aliases)):
            mentions = mentions_of(sentences, name, any_case=not name.isupper() and len(name) > 3)
            subject.absorb(Subject(name, True, mentions))
        # A source may say "Northwind" alone, when one page's name starts so.
        first = page.title.split(" ")[0]
        if sum(other.title.startswith(f"{first} ") for other in known) == 1:
            for other in found:
                if other.title == first and is_short_for(first, page.title):
                    subject.absorb(other)
                    other.mentions = {}
        yield subject
