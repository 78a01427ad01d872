"""The planner that needs no model: it files key sentences, word for word, under their subjects."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from wikigate.changes.filing.run import source_title
from wikigate.changes.plan import Claim, PagePlan, Plan
from wikigate.checks.claims import check_label, content_words, instruction_lines
from wikigate.checks.claims.words import STOP_WORDS, WORD, is_unspaced
from wikigate.contract.model import Contract
from wikigate.phrases import clipped, listed
from wikigate.planning.offline.phrases import Subject, subject_key
from wikigate.planning.offline.subjects import find_subjects
from wikigate.sources.evidence import Evidence
from wikigate.wiki.catalog import PageInfo

_HEADING = re.compile(r"#{1,6} (?:(?:\d+(?:\.\d+)*|[IVX]+)[.)]? )?(.+)")
_CLAUSE_HEADING = re.compile(r"(?:- )?\d{1,2}(?:\.\d{1,2})*\.? ([^.]{3,60})\.")
_COLUMN_NAME = re.compile(r"(?:^| \| )[^|:]{1,40}: ")
_LIST_MARKER = re.compile(r"^(?:- )?(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z])[.)] )?")
_SENTENCE_END = re.compile(r"[.!。！।](?:[\"”’')）」]|\[\w{1,20}\])*$")
_CODE = re.compile(
    r"^(?:>>>|\.\.|[$#<{]|//|def |import |from \S+ import )|[{(\\=]$|\);$| = |==|\(\w+=|\w\([\"']"
)
_LEANS_BACK = re.compile(
    r"(?:[^,]{1,30}, )?(?:he|she|it|they|his|her|its|their|this|these|those|that|such|there|here"
    r"|however|but|and|or|so|then|thus|therefore|also|instead|otherwise|yet|hence|moreover"
    r"|furthermore|nevertheless|similarly|likewise|consequently|meanwhile|another|others|both"
    r"|for (?:example|instance)|in (?:addition|contrast|particular)|as a result"
    r"|the (?:latter|former))\b|[他她它这那其该但而]|然而|因此|此外|例如|同时",
    re.IGNORECASE,
)
_POINTS_AWAY = re.compile(
    r"^(?:see|click|let's)\b|\b(?:as follows|the following \w+\.$|shown below)", re.I
)
_DEFINES = re.compile(
    r"[\"”]?(?: \([^()]*\))?,? (?:(?:is|was|are|were) (?:an?|the|one)"
    r"|(?:shall )?means?|refers to) |是"
)
_WEIGHTY = re.compile(r"\d|\b(?:must|shall|may|not|never|only)\b|必须|不得")
_BACK_MATTER = frozenset({"contents", "table of contents", "references", "see also", "footnotes"})
_LONGEST_SENTENCE = 1000
_HEADING_REACH = 2000
# A source of this many sentences or fewer has no passing mentions.
_BRIEF = 5
_ALWAYS_FILED = 40
_SHARE_FILED = 0.6
_KEY_SENTENCES = 3
_SUMMARY_CLAIMS = 12


@dataclass(frozen=True)
class _Sentence:
    number: int
    text: str
    section: str

    @property
    def without_column_names(self) -> str:
        """Blanked, so that positions stay the same: a table's header is no subject."""
        if " | " not in self.text:
            return self.text
        return _COLUMN_NAME.sub(lambda name: ",".ljust(len(name[0])), self.text)

    @property
    def leans_back(self) -> bool:
        """It needs the sentence before it: "He left in May."."""
        return _LEANS_BACK.match(self.text) is not None


def plan_offline(
    evidence: Evidence, numbers: Sequence[int], known: Sequence[PageInfo], contract: Contract
) -> Plan:
    """A summary page, then one page per subject, for the citable lines `numbers`."""
    title = source_title(evidence)
    sentences = _sentences(evidence, numbers, title)
    candidates = [
        subject
        for subject in find_subjects(
            {sentence.number: sentence.without_column_names for sentence in sentences},
            [page for page in known if page.type in contract.subject_types],
            title,
        )
        if subject.page or check_label(subject.title, evidence.lines, "title").status == "supported"
    ]
    homes = _homes(sentences, candidates, title, contract.limits.pages - 1)
    scores = _scores(sentences, homes, title)
    filed, key = _chosen(sentences, homes, scores, contract.limits.claims)

    by_subject: dict[Subject, list[_Sentence]] = {}
    for sentence in filed:
        if subject := homes.get(sentence.number):
            by_subject.setdefault(subject, []).append(sentence)
    by_subject = {
        subject: own
        for subject, own in by_subject.items()
        if len(own) > 1
        or len(sentences) <= _BRIEF
        or subject.settled
        or _is_definition(own[0], subject)
    }
    rest = [s for s in filed if homes.get(s.number) not in by_subject and s not in key]
    summary = PagePlan(
        title=title,
        type=contract.summary_type,
        description=_summary_description(by_subject, key or rest),
        claims=(*(_claim(s, "") for s in key), *(_claim(s, s.section) for s in rest)),
    )
    pages = (_page(subject, own, title, contract) for subject, own in by_subject.items())
    return Plan(source=evidence.path, pages=(summary, *pages))


def _sentences(evidence: Evidence, numbers: Sequence[int], title: str) -> list[_Sentence]:
    """The lines that state something; failing that, any line with words."""
    wanted = set(numbers).difference(instruction_lines(evidence.lines))
    first = min(wanted, default=1)
    section = ""
    lines: dict[str, _Sentence] = {}
    for number in range(max(first - _HEADING_REACH, 1), max(wanted, default=0) + 1):
        line = evidence.text(number)
        if heading := _HEADING.fullmatch(line):
            section = "" if line.lstrip("# ") == title else heading[1].strip(" :¶")
        elif (clause := _CLAUSE_HEADING.fullmatch(line)) and _is_title_like(clause[1].split()):
            section = clause[1]
        elif number in wanted and evidence.is_citable(number) and len(line) <= _LONGEST_SENTENCE:
            text = _LIST_MARKER.sub("", line).strip()
            if any(map(str.isalpha, text)) and section.lower() not in _BACK_MATTER:
                lines.setdefault(
                    text, _Sentence(number, text, section if len(section) < 80 else "")
                )
    statements = [s for s in lines.values() if _is_statement(s.text, evidence.text(s.number))]
    return statements or list(lines.values())


def _is_statement(text: str, line: str) -> bool:
    words = WORD.findall(text)
    length = sum(len(word) / 2 if is_unspaced(word) else 1 for word in words)
    if _CODE.search(text) or _POINTS_AWAY.search(text) or text.endswith(("?", "？", ":", "：")):
        return False
    if " | " in text and ": " in text:
        return True
    if sum(map(len, words)) < 0.6 * len(text) or (words[0] in ("and", "or", "but")):
        return False
    if _SENTENCE_END.search(text):
        return length >= 3 and not _is_title_like(words)
    # Bullets and notes often go without a full stop; titles and link lists have few small letters.
    is_prose = sum(word.islower() or is_unspaced(word) for word in words) * 2 > len(words)
    is_whole = not text[0].islower() and words[-1] not in STOP_WORDS and " • " not in text
    return is_prose and is_whole and length >= (5 if line.startswith("- ") else 8)


def _is_title_like(words: list[str]) -> bool:
    links = ("of", "and", "the", "for", "to", "or")
    return len(words) <= 6 and all(
        word[0].isupper() or word.isdigit() or word in links for word in words
    )


def _is_definition(sentence: _Sentence, subject: Subject) -> bool:
    at = subject.mentions.get(sentence.number, len(sentence.text))
    opens = sentence.text[:at].strip(' "“').lower() in ("", "a", "an", "the")
    names = (subject.title, *subject.short_forms)
    return opens and any(
        sentence.text[at:].lower().startswith(name.lower())
        and _DEFINES.match(sentence.text, at + len(name))
        for name in names
    )


def _claim_on(sentence: _Sentence, subject: Subject, title: str) -> float:
    """How much a sentence is about a subject that it mentions."""
    at = subject.mentions[sentence.number]
    early = 3 if at <= 5 else 2 * max(0, 1 - at / 60)
    key = subject_key(subject.title)
    return (
        early
        + 5 * _is_definition(sentence, subject)
        + 1.5 * subject.is_name
        + (subject.page is not None)
        + (key in subject_key(sentence.section) or key in subject_key(title))
        + 0.7 * min(subject.title.count(" "), 1)
        + 0.5 * math.log(len(subject.mentions))
    )


def _homes(
    sentences: list[_Sentence], subjects: list[Subject], title: str, most: int
) -> dict[int, Subject]:
    """Each sentence's one subject. The weakest subject gives way until all have earned a page."""
    ranked: dict[int, list[Subject]] = {}
    for sentence in sentences:
        mentioned = [subject for subject in subjects if sentence.number in subject.mentions]
        mentioned.sort(key=lambda subject: -_claim_on(sentence, subject, title))
        ranked[sentence.number] = mentioned
    is_brief = len(sentences) <= _BRIEF
    defined = {
        s for sentence in sentences for s in ranked[sentence.number] if _is_definition(sentence, s)
    }
    standing = {s for s in subjects if is_brief or s.settled or s in defined or _is_dwelt_on(s)}
    main = next((s for s in subjects if subject_key(s.title) == subject_key(title)), None)
    standing |= {main} if main else set()
    while True:
        homes = _assign(sentences, ranked, standing, main)
        counts = Counter(homes.values())
        thin = [
            subject
            for subject, count in counts.items()
            if count < 2
            and not (is_brief or subject.settled or subject in defined or subject is main)
        ]
        if not thin and len(counts) <= most:
            return homes
        standing.remove(min(thin or counts, key=lambda s: (counts[s], len(s.mentions))))


def _is_dwelt_on(subject: Subject) -> bool:
    return len(subject.mentions) >= 3 or (
        len(subject.mentions) == 2 and min(subject.mentions.values()) <= 20
    )


def _assign(
    sentences: list[_Sentence],
    ranked: dict[int, list[Subject]],
    standing: set[Subject],
    main: Subject | None,
) -> dict[int, Subject]:
    homes: dict[int, Subject] = {}
    for sentence in sentences:
        best = next((s for s in ranked[sentence.number] if s in standing), None)
        if sentence.leans_back:
            best = homes.get(sentence.number - 1, best)
        if home := best or (main if main in standing else None):
            homes[sentence.number] = home
    return homes


def _scores(sentences: list[_Sentence], homes: dict[int, Subject], title: str) -> dict[int, float]:
    """High for a sentence that stands alone, comes early and uses the text's recurring words."""
    words = {sentence.number: content_words(sentence.text) for sentence in sentences}
    frequency = Counter(word for own in words.values() for word in own)
    frequency.update([*content_words(title)] * 3)
    scores, section = {}, None
    for index, sentence in enumerate(sentences):
        own, home = words[sentence.number], homes.get(sentence.number)
        central = sum(math.log(frequency[word]) for word in sorted(own)) / (len(own) + 3)
        scores[sentence.number] = (
            central
            + 2 / (1 + index)
            + 0.5 * (sentence.section != section)
            + 0.5 * bool(_WEIGHTY.search(sentence.text))
            + 0.5 * bool(_SENTENCE_END.search(sentence.text))
            + (0.5 + _is_definition(sentence, home) if home else 0)
            - sentence.leans_back
            - sentence.text.isupper()
            - len(sentence.text) / 600
        )
        section = sentence.section
    return scores


def _chosen(
    sentences: list[_Sentence], homes: dict[int, Subject], scores: dict[int, float], most: int
) -> tuple[list[_Sentence], list[_Sentence]]:
    """The sentences to file, and the few that open the summary, each in the source's order."""
    best_first = sorted(sentences, key=lambda sentence: -scores[sentence.number])
    key_count = min(_KEY_SENTENCES, (len(sentences) + 3) // 4, most - 1)
    key = [sentence for sentence in best_first if not sentence.leans_back][:key_count]
    room = min(most - len(key), max(_ALWAYS_FILED, round(_SHARE_FILED * len(sentences))))
    # With no subject to be found, the summary is all there is.
    summary_room = _SUMMARY_CLAIMS if homes else room
    filed: set[int] = set()
    for sentence in best_first:
        is_homeless = sentence.number not in homes
        if len(filed) < room and (summary_room > 0 or not is_homeless):
            filed.add(sentence.number)
            summary_room -= is_homeless
    for sentence in sentences:
        before = sentence.number - 1
        follows = before in filed and homes.get(before) is homes.get(sentence.number)
        if sentence.leans_back and not follows and len(sentences) > _BRIEF:
            filed.discard(sentence.number)
    return [s for s in sentences if s.number in filed], [s for s in sentences if s in key]


def _claim(sentence: _Sentence, section: str) -> Claim:
    return Claim(text=sentence.text, lines=(sentence.number,), section=section)


def _page(subject: Subject, sentences: list[_Sentence], title: str, contract: Contract) -> PagePlan:
    definition = next((s for s in sentences if _is_definition(s, subject)), None)
    lead = definition or (None if subject.page else sentences[0])
    claims, section = [_claim(lead, "")] if lead else [], ""
    for sentence in sentences:
        if sentence is lead:
            section = ""
            continue
        if not sentence.leans_back:
            is_own = subject_key(sentence.section) == subject_key(subject.title)
            section = (
                "" if is_own or (lead and sentence.section == lead.section) else sentence.section
            )
        claims.append(_claim(sentence, section))
    default_type = contract.type_named("Entity" if subject.is_name else "Concept")
    if default_type not in contract.subject_types:
        default_type = contract.subject_types[0 if subject.is_name else -1]
    return PagePlan(
        title=subject.title,
        type=subject.page.type if subject.page else default_type,
        description=clipped(definition.text, 300) if definition else f"First described in {title}.",
        aliases=tuple(subject.aliases),
        claims=tuple(claims),
    )


def _summary_description(pages: dict[Subject, list[_Sentence]], key: list[_Sentence]) -> str:
    largest = sorted(pages, key=lambda subject: -len(pages[subject]))[:3]
    if largest:
        return f"About {listed([subject.title for subject in largest])}."
    return clipped(key[0].text, 200) if key else ""
