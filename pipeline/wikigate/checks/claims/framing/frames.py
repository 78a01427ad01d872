"""Finding the clauses that a passage denies, doubts, asks or supposes, and the words that do so."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from wikigate.checks.claims.framing import cues
from wikigate.checks.claims.framing.cues import has, pattern

Stand = Literal["denies", "doubts"]
# How closely a claim must follow the clause. The less sure it is that the words are a clause, or
# that the rest of the sentence is only its frame, the closer.
Closeness = Literal["reworded", "alone", "verbatim"]


@dataclass(frozen=True)
class Frame:
    stand: Stand
    words: str
    clause: str
    closeness: Closeness = "reworded"


_REACH = 90
_BREAK = r"[,;:!?()|—–\n。]|\. | - | (?:but|although|though|whereas|while|because|and) "
_CLAUSE_END = (
    r"[;!?|—–\n。]|\.(?: |$)| - | (?:but|although|though|whereas|because) "
    r"|, (?:and|so|yet|while|as|since|however|which|who|\w+ing)\b|,(?:但|而|不过|其实|实际|并)"
)
_ASIDE = r", (?:which|who|whose) [^,.;]{1,120},| \([^()]{1,120}\)"
_VERB = f"(?:{cues.DENYING_VERB}|{cues.DOUBTING_VERB}|{cues.SUPPOSING_VERB})"
_HEAD = (
    rf"\b(?:(?P<verb>{_VERB}|{cues.ASSERTING})"
    r"(?: (?:to|in|on|at|by|last|this|earlier|yesterday|today|again|\w+ly)\b(?: [\w-]+){0,3})?"
    rf"|(?P<word>{cues.FALSE}|{cues.UNSURE}|{cues.SUPPOSITION}|{cues.TRUTH}|{cues.EVIDENCE})"
    r"(?: at all| whatsoever| yet| has it| to (?:say|suggest|show|think|believe|assume|claim))?) $"
)
# With a verb straight after it, "that" opens a relative clause.
_THAT = r"\bthat,? (?!(?:is|are|was|were|has|have|had|can|will|would|may|must)\b)"
# A frame that opens like this ends at the comma, where the main clause begins.
_FRONTED = r" ?(?:when|after|although|though|while|despite|contrary|amid|following|if|\w+ing)\b"
_PRONOUN = r"(?:he|she|they|we|I|there|it (?:is|was|has|had|will))\b"
_BE = r"(?:is|are|was|were|has been|have been|proved|turned out)"
_IS_FALSE = (
    r"(?:ha(?:s|ve|d) no (?:basis|foundation|merit)(?: in fact)?"
    rf"|{_BE}(?: (?:to be|an?|just|simply|later|since|common|found|\w+ly)){{0,3}} "
    rf"(?:{cues.FALSE}|{cues.DENYING_VERB}|not {cues.TRUTH}))(?= ?[.,;:!)\n]|$| (?:by|and|but) )"
)
_IS_UNSURE = (
    rf"(?:{_BE}|remains?)(?: (?:an?|only|just|still|\w+ly)){{0,2}} (?:{cues.UNSURE}|disputed"
    rf"|{cues.SUPPOSITION}|not (?:been )?{cues.CONFIRMED})(?= ?[.,;:!)\n]|$)"
)
_REFERRING = rf"(?:(?:but|however,?) )?(?:which|this|that|it) {_BE}(?: (?:just|\w+ly))? "
_DENIAL = (
    rf"(?:(?:{_REFERRING})?(?:false|untrue|not true|not the case|an? (?:myth|lie|hoax))"
    r"(?=[.,;!)]|$)"
    rf"|(?:but )?(?:this|that|the) (?:claim|statement) {_IS_FALSE}"
    rf"|(?:但是?)?(?:这|该|此)[^,。]{{0,8}}{cues.CHINESE_FALSE})"
)
# "It returns 0, which is wrong" may only find fault with a fact.
REFUTATION = rf"(?:{_DENIAL}|(?:{_REFERRING})?(?:wrong|incorrect|not correct)(?=[.,;!)]|$))"
_LABEL = r"(?:^|(?<=\n)|(?<=\| ))(?:\w+ )?(?:{})(?: ?#?\d+)?(?:: ?| [-–—] )"
_OPENING: list[tuple[Stand, Closeness, str]] = [
    (
        "denies",
        "reworded",
        _LABEL.format("myth|misconception|fallacy|hoax|fiction|untrue|not true|误区|谣言|误解"),
    ),
    (
        "doubts",
        "reworded",
        _LABEL.format(
            "false|wrong|incorrect|rejected|claim|allegation|rumou?r|hypothesis|assumption"
            "|unconfirmed|unverified|speculation|proposal|传言|传闻|假设"
        ),
    ),
    ("doubts", "reworded", r"\bwithout (?:any )?(?:proof|evidence),? that "),
    ("doubts", "alone", r"(?:^|(?<=\n))(?:had|were|should) (?=[^,?\n]{3,200}, [^?\n]*$)"),
    (
        "doubts",
        "alone",
        r"\b(?:whether(?: or not)?|if|unless|in case|provided that)\b |如果|假如|倘若|若是|除非",
    ),
    (
        "denies",
        "reworded",
        r"(?:没有|尚无|并无|无|缺乏)(?:任何)?(?:证据|迹象)(?:表明|显示|证明|说明)?"
        rf"|(?<![不未没])(?<!不可|无可|不能|无法|没有|不容|无人){cues.CHINESE_DENYING},?",
    ),
    ("doubts", "reworded", rf"(?<!毫不|毋庸|无可|不容){cues.CHINESE_DOUBTING}[称说]?,?"),
]
# These have the subject of their clause before them: "Kemp denied selling it".
_WITHIN: list[tuple[Stand, str]] = [
    ("denies", r"\b(?:den(?:y|ies|ied) (?=\w+ing\b)|(?:failed|refused|declined|pretended) to )"),
    (
        "doubts",
        rf"\b(?:(?:accused|suspected) of (?=\w+ing\b)|{_BE} (?:said|claimed|supposed|assumed"
        r"|presumed|reputed|unlikely) to |claim(?:s|ed) to )|是否|是不是|有没有",
    ),
]
_CLOSING: list[tuple[Stand, Closeness, str]] = [
    ("denies", "verbatim", rf" {_IS_FALSE}"),
    ("denies", "alone", rf"(?:[,;.。!]\"?\s?|\s[-–—(] ?|—)(?!false){_DENIAL}"),
    ("doubts", "alone", rf"(?:[,;.。!]\"?\s?|\s[-–—(] ?|—){REFUTATION}"),
    ("denies", "alone", rf",\"? (?:[\w.]+ ){{1,4}}(?:{cues.FALSELY} \w+|lied)(?=\.|$)"),
    (
        "denies",
        "alone",
        rf"(?:[的这][一种个]?(?:说法|传言|传闻|消息|观点|提议)[^,。不]{{0,4}}|纯属|是一?[个种]?"
        rf"(?=谣言|误区|误解|谎言|假的|不对的)){cues.CHINESE_FALSE}",
    ),
    (
        "doubts",
        "alone",
        r"(?:,\"? |\s[-–—(] ?|—)(?:or so [\w ]{3,30}|allegedly|supposedly|unconfirmed|unverified"
        rf"|(?:(?!and |but |if |as |of |to )[\w.]+ ){{1,3}}{cues.SUPPOSING_VERB}"
        r"|(?:claim|allege)[sd] [\w ]{2,30}"
        rf"|an? {cues.SUPPOSITION} [\w ]{{0,30}}{cues.DENYING_VERB}"
        rf"|according to (?:an? |the )?(?:\w+ )?(?:rumou?rs?|legend|myth))(?=[.)]|$)",
    ),
]
_AUXILIARY = "(?:is|are|was|were|do|does|did|has|have|can|could|will|would|should|may|must)"
_QUESTION = (
    r"(?:^|(?<=[\n。])|(?<=[.:?] ))(?!(?:why|how|what|when|where|who|which)\b|为什么)"
    rf"((?:{_AUXILIARY} [^\n.:?。]{{3,300}}|[^\n.:?。]{{3,100}}吗|[^\n,.:?。]{{3,60}}))"
    r"\?(?!\s*(?:A: )?(?:yes\b|是的|对|可以))(\s*(?:A: )?(?:no[.,!]|不[。,是]))?"
)


def find_frames(text: str) -> Iterator[Frame]:
    """`text` has been through `tidy`."""
    yield from _that_clauses(text)
    yield from _bare_clauses(text)
    for stand, closeness, opening in _OPENING:
        for found in pattern(opening).finditer(text):
            clause = _clause_from(text, found.end())
            is_condition = closeness == "alone"
            clause = clause.partition(",")[0] if is_condition else clause
            # "Asked whether he paid" needs a name from outside the clause.
            needs_name = found[0].startswith("whether") and pattern(_PRONOUN).match(clause)
            yield Frame(stand, found[0], clause, "reworded" if needs_name else closeness)
    for stand, within in _WITHIN:
        for found in pattern(within).finditer(text):
            subject = _clause_to(text, found.start())
            clause = f"{subject} {_clause_from(text, found.end())}"
            yield Frame("doubts" if has(cues.NEGATION, subject) else stand, found[0], clause)
    for stand, closeness, closing in _CLOSING:
        for found in pattern(closing).finditer(text):
            clause = pattern(r"[;\n。]|\. ").split(text[: found.start()])[-1]
            if closeness == "verbatim":
                clause = pattern(", (?:and|but|which) ").split(clause)[-1]
            yield Frame(stand, found[0], pattern(r"^that ").sub("", clause), closeness)
    for found in pattern(_QUESTION).finditer(text) if "?" in text else ():
        yield Frame("denies" if found[2] else "doubts", found[0], found[1], "alone")


def _clause_from(text: str, start: int) -> str:
    return pattern(_CLAUSE_END).split(pattern(_ASIDE).sub("", text[start : start + 600]), 1)[0]


def _clause_to(text: str, end: int) -> str:
    return pattern(_BREAK).split(text[max(0, end - _REACH) : end])[-1]


def _that_clauses(text: str) -> Iterator[Frame]:
    for that in pattern(_THAT).finditer(text):
        before = _clause_to(text, that.start())
        if not (head := pattern(_HEAD).search(before)):
            continue
        clause, words = _clause_from(text, that.end()), f"{before}that"
        if pattern(_FRONTED).match(before):
            clause = clause.partition(", ")[0]
        stand = _stand(before[: head.start()], head["verb"] or head["word"])
        if has(f"{cues.SUPPOSITION}|statement|story|reports?", head[0]):
            # "The claim that it leaks was confirmed."
            if pattern(rf" {_BE} (?:\w+ly |later )?{cues.CONFIRMED}$").search(clause):
                continue
            for verdict, ending in (("doubts", _IS_UNSURE), ("denies", _IS_FALSE)):
                if found := pattern(f" {ending}").search(clause):
                    stand = "denies" if verdict == "denies" else "doubts"
                    clause, words = clause[: found.start()], f"{words} …{found[0]}"
        if stand:
            yield Frame(stand, words, clause)


def _bare_clauses(text: str) -> Iterator[Frame]:
    """With no "that", what follows the verb may be only its object."""
    heads = rf"\b({_VERB}|true|{cues.EVIDENCE}|sure|mean|say|unlikely|has it):? (?!that)"
    for found in pattern(heads).finditer(text):
        before, clause = _clause_to(text, found.start()), _clause_from(text, found.end())
        if stand := _stand(before, found[1]):
            closeness: Closeness = "reworded" if pattern(_PRONOUN).match(clause) else "verbatim"
            yield Frame(stand, before + found[1], clause, closeness)


def _stand(before: str, head: str) -> Stand | None:
    """What a frame makes of its clause, from its last word and the few words before that."""
    near = " ".join(re.sub(r"(?i)\bnot (?:only|just)\b|\bgoes without\b", "", before).split()[-5:])
    is_negated = has(f"{cues.NEGATION}|(?:fail(?:s|ed)?|refused|unable|yet) to|far from", near)
    if has(f"{cues.DENYING_VERB}|{cues.DOUBTING_VERB}|{cues.FALSE}", head):
        if is_negated:
            # "Nobody denies" and "no doubt" assert, but "did not deny" leaves it open.
            return "doubts" if has(r"(?:did|would) not|neither|nor|refused to", near) else None
        return "doubts" if has(cues.DOUBTING_VERB, head) else "denies"
    if has(f"{cues.DENYING_VERB}|{cues.FALSELY}|{cues.FALSE}|contrary to|no truth", near):
        return "doubts" if is_negated and not has("no truth", near) else "denies"
    if is_negated:
        is_flat = has(f"{cues.TRUTH}|{cues.EVIDENCE}|possible", head) or has(cues.EVIDENCE, near)
        return "denies" if is_flat else "doubts"
    if has(f"{cues.SUPPOSING_VERB}|{cues.UNSURE}|{cues.SUPPOSITION}", head):
        return None if has(cues.CONFIRMED, near) else "doubts"
    is_open = has(
        f"whether|if|{cues.UNSURE}|{cues.DOUBTING_VERB}|rumou?rs?|some(?: people)?$", near
    )
    return "doubts" if is_open else None
