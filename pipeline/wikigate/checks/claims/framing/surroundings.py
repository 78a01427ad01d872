"""What sets a line aside from outside it: a heading, a list's lead-in, the next line or a reply."""

from collections.abc import Iterator
from dataclasses import dataclass

from wikigate.checks.claims.comparing.contradictions import contradicts
from wikigate.checks.claims.framing import cues
from wikigate.checks.claims.framing.cues import pattern
from wikigate.checks.claims.framing.frames import REFUTATION
from wikigate.checks.claims.reading import read
from wikigate.checks.claims.source import Source
from wikigate.checks.claims.words import tidy


@dataclass(frozen=True)
class Setting:
    """`relation` completes "The cited line is …", before the quoted `words`."""

    relation: str
    words: str


_LONGEST_LIST = 80
_LONGEST_ITEM = 4
_LONGEST_HEADING = 80
_LONGEST_LINE = 300

_DROPPED = (
    r"(?:rejected|declined|withdrawn|abandoned|discarded|dismissed|cancell?ed|superseded|repealed"
    r"|revoked|rescinded|retracted|obsolete|outdated|out of date|debunked|disproved|unconfirmed"
    r"|unverified|hypothetical|voted down|turned down|not (?:adopted|approved|accepted|agreed)"
    r"|no longer (?:valid|true|current|applies|apply|applicable|in (?:force|effect|use)))"
)
_STATEMENTS = (
    r"(?:proposals?|ideas?|alternatives?|options?|suggestions?|motions?|plans?|designs?|approaches"
    r"|rules?|polic(?:y|ies)|procedures?|guidance|advice|terms|prices|claims?|statements?|reports"
    r"|information|beliefs|assumptions|decisions?|scenarios?|amendments?)"
)
_FORBIDDEN = (
    r"(?:(?:never|not|no longer) (?:be )?(?:allowed|permitted|acceptable|tolerated)|prohibited"
    r"|forbidden|banned|disallowed)"
)
_HEADING = (
    rf"(?:{_DROPPED}|{_FORBIDDEN}|(?:{_DROPPED}|false|old|former) (?:\w+ ){{0,2}}{_STATEMENTS}"
    rf"|(?:\w+ ){{1,2}}(?:that |we )?(?:were |was |are )?{_DROPPED}(?<!obsolete)"
    rf"|.*(?:[(\[]|[-–—:,] ){_DROPPED}(?: (?:in|on|by|since) [^)\]]*)?[)\]]?|[(\[]{_DROPPED}[)\]].*"
    r"|(?:(?:\d+|top|some|common|popular|five|ten|three) )*(?:myths|misconceptions|rumou?rs"
    r"|fallacies)(?: (?:about|on|and|vs\.?) .*)?|(?:common|popular) \w+ myths|myth"
    r"|(?:what|things) (?:not to do|to avoid)|do nots?|don'ts|never|non-goals|out of scope"
    r"|alternatives considered|considered alternatives|(?:prohibited|forbidden) \w+"
    r"|(?:常见的?)?(?:误区|谣言|误解)|禁止事项|(?:已|被|已被)(?:否决|驳回|废止|废除|撤回)的?.{0,6}"
    r"|.*\((?:已废止|已失效|已作废|已过时|不再有效|不再适用)\)|旧规[则定]):?"
)
_RESUMING = r"(?:the )?(?:facts?|reality|truth|in fact|in reality|actually|事实|真相)(?:[:,]|$)"
_THESE = r"\b(?:following|these|below)\b"
_LEAD_IN = (
    rf"(?:{_THESE}[^,;]*\b(?:are|is|were|was|been|be)(?: \w+){{0,2}} (?:{_FORBIDDEN}|{_DROPPED}"
    rf"|{cues.FALSE}s?|not (?:true|correct|supported|covered|included))\b[^,;]*"
    rf"|{_THESE}[^,;]*\b(?:no longer appl\w+|(?:must|should) (?:not|never) (?:happen|occur)|myths)"
    rf"|\bnone of (?:the )?{_THESE}[^,;]* (?:is|are) (?:true|allowed|permitted|correct)"
    rf"|\b(?:{cues.DENYING_VERB}|avoid|(?:never|do not) (?:do|assume|believe)) (?:all |any )?"
    rf"(?:of )?(?:the )?{_THESE}[^,;]*"
    rf"|(?:\b{_FORBIDDEN}(?: to| from)?|\b(?:must|may|shall|should|do|does|will|can) (?:not|never)"
    r"(?: (?:cover|include|allow|permit)(?: the following)?)?|^avoid|\bnot true that)(?=:)"
    r"|(?:以下|下列).*(?:禁止|不允许|不得|错误|不正确|不属实|否决|废止|谣言).*|(?:禁止|严禁|不得).{0,6})"
    r"[:.。]$"
)
_OBJECTION = (
    r"\b(?:(?:that|this|it|you) (?:is |was |are )?(?:not (?:quite )?(?:right|true|correct|the case)"
    r"|wrong|incorrect|mistaken|false|untrue|out of date|outdated|no longer|has changed)"
    r"|I disagree|please (?:ignore|disregard))\b|^(?:no|nope|wrong|not true|not quite|actually"
    r"|correction)[.,:!]|不对|不正确|不是这样|不属实|有误|更正"
)


def find_settings(number: int, source: Source) -> Iterator[Setting]:
    if source.text(number).startswith(">"):
        yield from _objections(number, source)
    elif _refutes(after := source.text(number + 1)):
        yield Setting("followed by", after)
    if pattern(_RESUMING).match(_plain(source.text(number))):
        return
    if (lead_in := _lead_in(number, source)) and _sets_list_aside(_plain(lead_in)):
        yield Setting("listed under", lead_in)
    for heading in map(source.text, source.headings_over(number)):
        if pattern(_RESUMING).match(_plain(heading)):
            break
        if _sets_aside(_plain(heading)):
            yield Setting("under the heading", heading.lstrip("# "))


def _plain(line: str) -> str:
    return tidy(line[:_LONGEST_LINE]).lstrip("#->0123456789. ")


def _refutes(line: str) -> bool:
    """A bare `false` in small letters is code."""
    return not line.lstrip()[:1].islower() and bool(pattern(REFUTATION).match(_plain(line)))


def _sets_aside(heading: str) -> bool:
    return len(heading) <= _LONGEST_HEADING and pattern(_HEADING).fullmatch(heading) is not None


def _sets_list_aside(lead_in: str) -> bool:
    is_condition = cues.has("if|unless|when|because", lead_in)
    return _sets_aside(lead_in) or (not is_condition and bool(pattern(_LEAD_IN).search(lead_in)))


def _lead_in(number: int, source: Source) -> str:
    """The line before the list that this line is in. Only an item's first sentence is marked."""
    if not _is_in_list(number, source):
        before = source.text(number - 1)
        return before if before.endswith((":", "：")) else ""
    for earlier in range(number - 1, max(0, number - _LONGEST_LIST), -1):
        line = source.text(earlier)
        if line.endswith((":", "：")) or (line and not _is_in_list(earlier, source)):
            return "" if line.startswith("#") else line
    return ""


def _is_in_list(number: int, source: Source) -> bool:
    def reaches_item(step: int) -> bool:
        for line in map(source.text, range(number, number + step * _LONGEST_ITEM, step)):
            if line.startswith("- "):
                return True
            if not line.endswith((".", "!", "?", "。")) and line:
                break
        return False

    return reaches_item(-1) and reaches_item(1)


def _objections(number: int, source: Source) -> Iterator[Setting]:
    """A reply stands straight after the lines that it quotes, or at the top of the mail."""
    quoted = source.text(number).lstrip(">- ")
    later = range(number + 1, number + _LONGEST_LIST)
    below = next((at for at in later if not source.text(at).startswith(">")), 0)
    top = range(1, min(number, _LONGEST_LIST))
    for at in (below, below + 1, *top):
        line = source.text(at)
        if line.startswith(">") and at in top:
            return
        if line and not line.startswith(">") and _objects(line, quoted):
            yield Setting("quoted from an earlier message, and the reply says", line)
            return


def _objects(reply: str, quoted: str) -> bool:
    if pattern(_OBJECTION).search(_plain(reply)):
        return True
    mine, theirs = read(reply[:_LONGEST_LINE]), read(quoted[:_LONGEST_LINE])
    return bool(mine.terms and theirs.terms) and contradicts(mine, theirs)
