"""The lines of a source that state something, each with the heading that it stands under."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wikigate.changes.leaning import leans_back
from wikigate.checks.claims import instruction_lines
from wikigate.checks.claims.words import STOP_WORDS, WORD, is_unspaced
from wikigate.sources.evidence import Evidence

_HEADING = re.compile(
    r"#{1,6} (?:(?:Chapter|Section|Part) (?=\d))?(?:(?:\d+(?:\.\d+)*|[IVX]+)[.)]? )?(.+)"
)
_NUMBERED = re.compile(r"(?:- )?\d{1,2}(?:\.\d{1,2})*\.? ([^.]{3,70})(\.?)")
_LABEL = re.compile(r"(?=[A-Z])(?:(?:[^\W\d]|['’/-])+,? ){0,11}[^\W\d]{2,}")
_COLUMN_NAME = re.compile(r"(?:^| \| )[^|:]{1,40}: ")
_LIST_MARKER = re.compile(r"^(?:> )?(?:- )?(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z])[.)] )?")
SENTENCE_END = re.compile(r"[.!。！।](?:[\"”’')）」]|\[\w{1,20}\])*$")
_CODE = re.compile(
    r"^(?:>>>|\.\.|[$#<{]|//|def |import |from \S+ import )|[{(\\=]$|\);$| = |==|\(\w+=|\w\([\"']"
)
_POINTS_AWAY = re.compile(
    r"^(?:(?:for more \w+,? )?(?:please )?see|click|let's)\b"
    r"|\b(?:as follows|the following \w+\.$|shown below)",
    re.IGNORECASE,
)
_OF_ITS_DOCUMENT = re.compile(
    r"\b(?:your?|please|this (?:document|chapter|section|appendix|manual|guide|reference|faq|page"
    r"|memo|report|paper|article|example))\b",
    re.IGNORECASE,
)
_BACK_MATTER = frozenset({"contents", "table of contents", "references", "see also", "footnotes"})
_LONGEST_SENTENCE = 1000
_HEADING_REACH = 2000
_LONGEST_HEADING = 120


@dataclass(frozen=True)
class Sentence:
    number: int
    text: str
    section: str

    @property
    def without_column_names(self) -> str:
        """Blanked, so that positions stay the same: a table's header is no subject."""
        if " | " not in self.text:
            return self.text
        return _COLUMN_NAME.sub(lambda name: ",".ljust(len(name[0])), self.text)

    @cached_property
    def leans_back(self) -> bool:
        return leans_back(self.text)

    @cached_property
    def needs_its_document(self) -> bool:
        """It speaks to the reader, or of the text that it is in."""
        return _OF_ITS_DOCUMENT.search(self.text) is not None


def sentences_in(evidence: Evidence, numbers: Sequence[int], title: str) -> list[Sentence]:
    """The lines that state something; failing that, any line with words."""
    wanted = set(numbers).difference(instruction_lines(evidence.lines))
    first = min(wanted, default=1)
    section = ""
    lines: dict[str, Sentence] = {}
    for number in range(max(first - _HEADING_REACH, 1), max(wanted, default=0) + 1):
        line = evidence.text(number)
        if heading := _heading_at(evidence, number):
            is_title = title in (heading, line.lstrip("# "))
            section = "" if is_title or len(heading) >= _LONGEST_HEADING else heading
        elif number in wanted and evidence.is_citable(number) and len(line) <= _LONGEST_SENTENCE:
            text = _LIST_MARKER.sub("", line).strip()
            if any(map(str.isalpha, text)) and section.lower() not in _BACK_MATTER:
                lines.setdefault(text, Sentence(number, text, section))
    statements = [s for s in lines.values() if _is_statement(s.text, evidence.text(s.number))]
    return statements or list(lines.values())


def _heading_at(evidence: Evidence, number: int) -> str:
    """Plain text marks none: there a heading is a short line with no stop, between sentences."""
    line = evidence.text(number)
    if marked := _HEADING.fullmatch(line):
        return marked[1].strip(" :¶")
    numbered = _NUMBERED.fullmatch(line)
    if numbered and numbered[2]:
        return numbered[1] if _is_title_like(numbered[1].split()) else ""
    text = numbered[1] if numbered else line
    is_label = _LABEL.fullmatch(text) is not None
    if not is_label or (not numbered and _is_statement(text, line)):
        return ""
    before, after = evidence.quote([number - 1]), evidence.quote([number + 1])
    is_in_list = before.startswith("- ") or after.startswith("- ")
    return text if SENTENCE_END.search(after) and not is_in_list else ""


def _is_statement(text: str, line: str) -> bool:
    words = WORD.findall(text)
    length = sum(len(word) / 2 if is_unspaced(word) else 1 for word in words)
    if _CODE.search(text) or _POINTS_AWAY.search(text) or text.endswith(("?", "？", ":", "：")):
        return False
    if " | " in text and ": " in text:
        return True
    if sum(map(len, words)) < 0.6 * len(text) or (words[0] in ("and", "or", "but")):
        return False
    if SENTENCE_END.search(text):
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
