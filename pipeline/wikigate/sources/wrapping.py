"""Undoing line wraps: where lines belong together, and how their words join."""

import re
from collections.abc import Container, Iterable

from wikigate.sources.lettering.characters import UNSPACED
from wikigate.sources.secrets import continues_secret

BULLET_SIGNS = "•◦▪▫●○■‣⁃·➢►\uf0a7\uf0b7\uf0d8\uf0fc\uf076"
BULLET = re.compile(f"(?:[-*+–] |[{BULLET_SIGNS}]) *")
NUMBERED = re.compile(
    r"(?:\d{1,3}(?:\.\d{1,3})*[.)]|\(?[a-z]\)|\((?:\d{1,2}|[ivx]{1,4})\)) "
    r"|\d{1,2}(?:\.[1-9]\d?)+ (?=[A-Z][a-z])"
)
LABELLED = re.compile(r"[^\W\d][\w/#.-]{0,20}(?: [\w/#.-]{1,20}){0,2}: \S")
_ENDED = re.compile(r"[.!?…。！？][\"'”’»)」』）]*(?:\[\w+\]|[⁰¹²³⁴-⁹])*$")
_DANGLING = re.compile(
    r"(?:,|\w-|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|is|are|was|were|that|than|The))$"
)
_UNSPACED = f"[{UNSPACED}]"
_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_COMPOUND_STARTS = re.compile(
    "all|cross|e|end|fifty|first|five|forty|four|full|half|high|ill|long|low|non|one|open|real|"
    "second|self|short|six|third|thirty|three|twenty|two|well|world"
)
_COMPOUND_ENDS = re.compile(
    "based|class|day|driven|free|friendly|level|like|making|month|off|old|only|owned|party|"
    "related|scale|site|specific|term|time|up|week|wide|year"
)


def ends_sentence(line: str) -> bool:
    return bool(_ENDED.search(line[-30:]))


def dangles(line: str) -> bool:
    """Whether a line stops where no sentence or heading could."""
    return bool(_DANGLING.search(line[-12:]))


def is_unspaced(character: str) -> bool:
    return not character.isascii() and bool(re.match(_UNSPACED, character))


def vocabulary_of(lines: Iterable[str]) -> set[str]:
    words = {word for line in lines for word in line.lower().split()}
    return {match for word in words for match in _WORD.findall(word)}


def join_lines(lines: Iterable[str], vocabulary: Container[str] | None = None) -> str:
    """Given a typeset document's vocabulary, hyphens that only break a word are removed."""
    pieces: list[str] = []
    for raw in lines:
        line = " ".join(raw.split())
        if line and pieces:
            pieces[-1] = _before(pieces[-1], line.partition(" ")[0], vocabulary)
        if line:
            pieces.append(line)
    return "".join(pieces)


def _before(line: str, next_word: str, vocabulary: Container[str] | None) -> str:
    if continues_secret(line, next_word) or line.endswith("\xad"):
        return line.removesuffix("\xad")
    if is_unspaced(line[-1]) or is_unspaced(next_word[0]):
        return line
    if line[-1] not in "-–—/" or not line[-2:-1].isalnum():
        return line + " "
    if line[-1] == "-" and next_word in ("and", "or", "und", "oder"):
        return line + " "
    if line[-1] == "-" and vocabulary is not None and _only_breaks(line, next_word, vocabulary):
        return line[:-1]
    return line


def _only_breaks(line: str, next_word: str, vocabulary: Container[str]) -> bool:
    head = line[:-1].rpartition(" ")[2].lstrip("\"'“‘([").lower()
    rest = _WORD.match(next_word)
    if not (rest and head.isalpha()):
        return False
    tail = rest[0].lower()
    if head + tail in vocabulary:
        return True
    is_compound = f"{head}-{tail}" in vocabulary or "-" in tail or next_word[0].isupper()
    return not (is_compound or _COMPOUND_STARTS.fullmatch(head) or _COMPOUND_ENDS.fullmatch(tail))
