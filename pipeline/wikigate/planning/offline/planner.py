"""The planner that needs no model: it files key sentences, word for word, under their subjects."""

import re
from collections.abc import Sequence

from wikigate.changes.filing.arranging import LEAD_CLAIMS
from wikigate.changes.filing.titles import source_title
from wikigate.changes.plan import Claim, PagePlan, Plan
from wikigate.checks.claims import check_label
from wikigate.contract.model import Contract
from wikigate.phrases import clipped, listed
from wikigate.planning.offline.choosing import chosen
from wikigate.planning.offline.homes import BRIEF, Role, homes_of, role_of
from wikigate.planning.offline.phrases import Subject
from wikigate.planning.offline.sentences import SENTENCE_END, Sentence, sentences_in
from wikigate.planning.offline.subjects import find_subjects
from wikigate.sources.evidence import Evidence
from wikigate.wiki.catalog import PageInfo
from wikigate.wiki.subjects import subject_key

_ONLY_IN_PLACE = re.compile(r"\b(?:this|these)\b|^(?:introduction|conclusions?|notes?)$", re.I)


def plan_offline(
    evidence: Evidence, numbers: Sequence[int], known: Sequence[PageInfo], contract: Contract
) -> Plan:
    """A summary page, then one page per subject, for the citable lines `numbers`."""
    title = source_title(evidence)
    sentences = sentences_in(evidence, numbers, title)
    candidates = [
        subject
        for subject in find_subjects(
            {sentence.number: sentence.without_column_names for sentence in sentences},
            [page for page in known if page.type in contract.subject_types],
            title,
        )
        if subject.page or check_label(subject.title, evidence.lines, "title").status == "supported"
    ]
    if len(sentences) <= BRIEF and len(evidence.citable()) - len(numbers) > 2 * BRIEF:
        # A few corrected lines of a longer source say too little to found a page.
        candidates = [subject for subject in candidates if subject.settled]
    homes = homes_of(sentences, candidates, title, contract.limits.pages - 1)
    filed, key = chosen(sentences, homes, title, contract.limits.claims)

    by_subject: dict[Subject, list[Sentence]] = {}
    for sentence in filed:
        if subject := homes.get(sentence.number):
            by_subject.setdefault(subject, []).append(sentence)
    by_subject = {
        subject: own
        for subject, own in by_subject.items()
        if len(own) > 1
        or len(sentences) <= BRIEF
        or subject.settled
        or role_of(subject, own[0]) is Role.DEFINED
    }
    rest = [s for s in filed if homes.get(s.number) not in by_subject and s not in key]
    summary = PagePlan(
        title=title,
        type=contract.summary_type,
        description=_summary_description(by_subject, filed),
        claims=(*(_claim(s, "") for s in key), *(_claim(s, s.section) for s in rest)),
    )
    pages = (_page(subject, own, title, contract) for subject, own in by_subject.items())
    return Plan(source=evidence.path, pages=(summary, *pages))


def _claim(sentence: Sentence, section: str) -> Claim:
    return Claim(text=sentence.text, lines=(sentence.number,), section=section)


def _page(subject: Subject, sentences: list[Sentence], title: str, contract: Contract) -> PagePlan:
    definition = next((s for s in sentences if role_of(subject, s) is Role.DEFINED), None)
    lead = definition or (None if subject.page else sentences[0])
    opening = [s for s in sentences if lead and s.section == lead.section]
    claims, section = [_claim(lead, "")] if lead else [], ""
    for sentence in sentences:
        if sentence is lead:
            section = ""
            continue
        if not sentence.leans_back:
            is_opening = len(opening) <= LEAD_CLAIMS and sentence in opening
            section = "" if is_opening else _section(sentence, subject, title, len(sentences))
        claims.append(_claim(sentence, section))
    default_type = contract.type_named("Entity" if subject.is_name else "Concept")
    if default_type not in contract.subject_types:
        default_type = contract.subject_types[0 if subject.is_name else -1]
    return PagePlan(
        title=subject.title,
        type=subject.page.type if subject.page else default_type,
        description=clipped(definition.text, 300) if definition else "",
        aliases=tuple(subject.aliases),
        claims=tuple(claims),
    )


def _section(sentence: Sentence, subject: Subject, title: str, filed: int) -> str:
    """Its heading, if that makes sense on another page, or else the source's title."""
    section = "" if _ONLY_IN_PLACE.search(sentence.section) else sentence.section
    section = section or (title if filed > 2 else "")
    return "" if subject_key(section) == subject_key(subject.title) else section


def _summary_description(pages: dict[Subject, list[Sentence]], filed: list[Sentence]) -> str:
    """Its subjects if it has several, or else its first whole sentence."""
    largest = sorted(pages, key=lambda subject: -len(pages[subject]))[:3]
    if len(largest) > 1:
        return f"About {listed([subject.title for subject in largest])}."
    whole = (s.text for s in filed if SENTENCE_END.search(s.text) and not s.leans_back)
    return clipped(next((text for text in whole if "`" not in text), ""), 200)
