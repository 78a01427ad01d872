"""The rules for model text that cites nothing: titles, headings, descriptions and questions."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from wikigate.checks.claims.common_words import is_common_word
from wikigate.checks.claims.instructions import addresses_model
from wikigate.checks.claims.language import language_of
from wikigate.checks.claims.reading import Reading, read
from wikigate.checks.claims.rules.names import check_addresses, find_names, is_code, unknown_words
from wikigate.checks.claims.rules.wording import repeats_instruction, wording
from wikigate.checks.claims.source import Source, source_of
from wikigate.checks.claims.support import LONGEST_CLAIM
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject, worst
from wikigate.checks.claims.words import WORD, content_words, word_set

LabelKind = Literal["title", "heading", "description", "question"]

_GENERIC_ACRONYMS = word_set("faq faqs api apis pdf csv html url kpi kpis ceo hr it ai id q a")
_COMPANY_SUFFIXES = word_set("inc ltd llc plc corp gmbh ag sa corporation limited")
_VERBS = word_set("""
    is are was were has have had does did will would shall should may might must can could
""")
_LOOSE_ENDS = word_set("a an the and or but of to in on at by for with from that which than as")
_LONGEST_TITLE = 10


def check_label(text: str, lines: Sequence[str], kind: LabelKind) -> ClaimCheck:
    """Judge uncited text against the whole source."""
    if not WORD.search(text):
        return reject(f"The {kind} has no words")
    if len(text) > LONGEST_CLAIM:
        return reject(f"The {kind} is longer than {LONGEST_CLAIM:,} characters")
    source, label = source_of(lines), read(text)
    words = wording(label)
    if addresses_model(text) or repeats_instruction(words, words, source):
        return reject(f"The {kind} is, or repeats, an instruction to a model")
    translated = language_of(text) != source.language
    checks = [*check_addresses(text, source), *_check_figures(label, source, translated)]
    if not translated:
        checks += _check_names(label, source, kind)
    if kind == "title":
        checks += _check_title(text, label, source)
    return worst(checks)


def _check_figures(label: Reading, source: Source, translated: bool) -> Iterator[ClaimCheck]:
    for figure in label.figures:
        if figure.weak or source.has_figure(figure):
            continue
        unsure = figure.may_be_counted or (translated and figure.values[0] <= 12)
        yield (doubt if unsure else reject)(f"{figure.text} is not in the source")


def _check_names(label: Reading, source: Source, kind: LabelKind) -> Iterator[ClaimCheck]:
    is_title_case = all(term.is_capitalised or term.figures for term in label.terms)
    related = read(" ".join(source.text(n)[:500] for n in source.search(wording(label), 3)))
    for name in find_names(label, source):
        written = label.phrase(name.start, name.stop)
        unknown = [
            term
            for term in unknown_words(label, name, source, related)
            if term.text.lower() not in _GENERIC_ACRONYMS
        ]
        rare = [term for term in unknown if not is_common_word(term.text)]
        if is_title_case or source.language == "German":
            is_company = written.split()[-1].lower() in _COMPANY_SUFFIXES
            shouts = label.text.isupper() and kind != "title"
            if any(is_company or (is_code(term.text) and not shouts) for term in rare):
                yield (doubt if kind == "title" and not is_company else reject)(_unnamed(written))
            elif any(term.lead[-1:] in (("with",), ("by",), ("from",), ("at",)) for term in rare):
                yield reject(_unnamed(written))
            elif rare and kind == "title":
                yield doubt(_unnamed(written))
        elif any(not term.opens_sentence or is_code(term.text) for term in rare or unknown):
            whole = bool(rare) or len(unknown) == len(name) > 1
            yield (reject if whole else doubt)(_unnamed(written))


def _unnamed(name: str) -> str:
    return f"{name} is not named in the source"


def _check_title(text: str, label: Reading, source: Source) -> Iterator[ClaimCheck]:
    words = content_words(text)
    absent = [word for word in words if word not in source.vocabulary.lines_with]
    is_acronym = text.lower() in source.vocabulary.initials
    if len(absent) * 2 > len(words) and not is_acronym:
        yield doubt("The title's words are mostly not in the source")
    if _is_sentence(text, label) and not _is_heading(text, source):
        yield doubt("The title reads as a sentence, not as the name of a subject")


def _is_sentence(text: str, label: Reading) -> bool:
    words = WORD.findall(text)
    has_object = any(
        before.text.islower() and before.text.endswith("ed") and term.lead[:1] in (("a",), ("the",))
        for before, term in zip(label.terms, label.terms[1:], strict=False)
    )
    return (
        len(words) > _LONGEST_TITLE
        or has_object
        or words[-1] in _LOOSE_ENDS
        or not _VERBS.isdisjoint(words[1:])
        or (len(words) > 2 and words[-1].islower() and words[-1].endswith("ed"))
        or bool(re.search(r"(?:[a-z]{4}\.|[,;:。，…]|\.\.\.)$", text.strip()))
    )


def _is_heading(text: str, source: Source) -> bool:
    """A document may call itself what it likes."""
    numbers = source.search(content_words(text), 5)
    return any(source.text(number).lower() == f"# {text.strip().lower()}" for number in numbers)
