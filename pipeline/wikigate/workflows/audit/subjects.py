"""Subjects that have two pages, and subjects that have none."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from pathlib import PurePosixPath

from rapidfuzz import fuzz

from wikigate.changes.observations import Observation, Passage
from wikigate.checks.claims import content_words
from wikigate.checks.claims.common_words import is_common_word
from wikigate.planning.names import NEAR_MATCH, is_acronym_of
from wikigate.wiki.catalog import Catalog
from wikigate.wiki.subjects import is_same_subject, subject_key
from wikigate.workflows.audit.passages import Digest, Statement, passage

_NAME = re.compile(r"\b[A-Z][^\W\d_]+(?:(?:[ /-]| & )[A-Z][^\W\d_]+){1,3}")
_SHARED_STATEMENTS = 3
_SHARED_PART = 0.7
_PAGES_THAT_NAME = 3


def duplicates(page: Digest, other: Digest) -> Iterator[tuple[Observation, float]]:
    small, large = sorted((page, other), key=lambda p: (len(p.statements), p.path))
    said = [{found.text.casefold() for found in p.statements} for p in (small, large)]
    shared = len(said[0] & said[1])
    names = list(product(small.names, large.names))
    words = sorted((content_words(p.title) for p in (small, large)), key=len)
    figures = {tuple(re.findall(r"\d+", p.title)) for p in (small, large)}
    is_near = fuzz.ratio(small.title.casefold(), large.title.casefold()) >= NEAR_MATCH
    is_short_form = any(is_acronym_of(a, b) or is_acronym_of(b, a) for a, b in names)
    if any(is_same_subject(a, b) for a, b in names):
        why, likelihood = "They go by the same name", 1.0
    elif shared >= max(_SHARED_STATEMENTS, _SHARED_PART * len(said[0])):
        why, likelihood = f"They share {shared} statements", 1.0
    elif len(figures) == 1 and (is_near or is_short_form or (words[0] and words[0] < words[1])):
        why, likelihood = "They are about one subject", 0.6
    else:
        return
    message = f"{why}. Run: wikigate page merge {shlex.join([small.path, large.path])}"
    passages = _introduction(small), _introduction(large)
    yield Observation(kind="should-merge", message=message, passages=passages), likelihood


def _introduction(page: Digest) -> Passage:
    about = [page.description, *(found.text for found in page.statements[:1])]
    return passage(page.path, 0, f"{page.title}: {' '.join(dict.fromkeys(about))}")


def names_in(own: list[Statement]) -> dict[str, Passage]:
    """Names of several words, each with the first statement that has it."""
    found: dict[str, Passage] = {}
    for statement in own:
        for name in _NAME.findall(statement.text):
            first, _, rest = name.partition(" ")
            name = name if content_words(first) else rest
            is_phrase = all(map(is_common_word, re.split("[ /-]", name)))
            if " " in name and not is_phrase and name not in found:
                found[name] = statement.passage
    return found


def missing_pages(
    named: Iterable[Mapping[str, Passage]], catalog: Catalog
) -> Iterator[Observation]:
    """`named` holds each page's names. One sentence on several pages counts once."""
    mentions: dict[str, dict[str, tuple[str, Passage]]] = defaultdict(dict)
    for names in named:
        for name, found in names.items():
            mentions[subject_key(name)].setdefault(found.text, (name, found))
    files = {subject_key(PurePosixPath(page.path).stem) for page in catalog.pages()}
    for mentioned in sorted(mentions.values(), key=len, reverse=True):
        (name, first), *rest = mentioned.values()
        if (
            len(mentioned) >= _PAGES_THAT_NAME
            and subject_key(name) not in files
            and not catalog.named(name)
        ):
            message = f"{len(mentioned)} pages say something of {name}, which has no page."
            yield Observation(kind="missing-page", message=message, passages=(first, rest[0][1]))
