"""Splitting prose into sentences. In doubt it does not split: half a sentence misleads."""

import re

from wikigate.sources.wrapping import join_lines

_CLOSERS = "\"'”’»)\\]」』）】》"
_NOTE_MARKS = r"(?:\[\w{1,8}\]|[⁰¹²³⁴-⁹˒†‡*])*+"
_HAN_OR_KANA = "\u3040-\u30ff\u3400-\u9fff"
_END = (
    rf"(?<![.!?…])(?P<stop>[.!?…]++)[{_CLOSERS}]*+{_NOTE_MARKS} (?=\S)"
    rf"|(?:[。！？।؟۔｡]++|(?<=[{_HAN_OR_KANA}])[．!?]++(?=[{_HAN_OR_KANA}]))"
    rf"(?P<quote>[{_CLOSERS}]*+){_NOTE_MARKS} ?"
)
_OPENERS = "\"'“‘«„([¿¡"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These never end a sentence.
_BEFORE_ANYTHING = _words(
    "Mr Mrs Ms Mx Dr Prof Rev Hon Gen Col Capt Lt Sgt Maj Gov Sen Rep Pres Messrs Mme Mlle Mt Ft "
    "Sra Dra Hr Fr Ing Dipl e.g E.g i.e I.e cf Cf vs v viz approx Approx incl excl esp resp "
    "z.B bzw vgl ggf inkl d.h p.ej т.е г ул им"
)
# These are also words, or often come last, so only a number after them settles it.
_BEFORE_NUMBERS = _words(
    "no nos nr fig figs p pp vol vols ch chap sec sect art para eq eqs ref tab ver rev ext tel "
    "est ca c max min avg abs s rs op cl jan feb mar apr jun jul aug sep sept oct nov dec "
    "qty amt temp wt dia acct inv pg pt fl apt ste rm bldg exh sched "
    "mon tue tues wed thu thur thurs fri sat sun"
)
# These end a sentence only if the next word is one that sentences start with.
_AMBIGUOUS = _words(
    "inc ltd co corp bros plc jr sr st ave rd blvd dept univ assn etc al ed eds misc usw deg "
    "no fig figs vol ch sec art app eq ref tab"
)
_STARTERS = _words(
    "A After All Also An And As At Both But By Each Either For From He Her His How However I If "
    "In It Its Most No Not On One Our She Since So Some That The Their Then There These They This "
    "Those To We What When Where While Who Why With You Your Der Die Das Es Il Le La Les El"
)
_GERMAN_MONTH = re.compile(r"Januar\b|Februar\b|März|Mai\b|Ju[nl]i\b|Oktober|Dezember|Jahrhundert")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[^\W\d]")
_ENUMERATOR = re.compile(
    r"(?:\(|(?:Appendix|Article|Chapter|Example|Figure|Part|Section|Step|Table) )?"
    r"(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[IVXivx]{1,5})"
)
_ORDINAL_AFTER = re.compile(r"\b(?:[Aa]m|[Ii]m|[Vv]om|[Zz]um|[Dd]e[mnr]|bis) \d{1,2}$")


def split_sentences(text: str) -> list[str]:
    """Wrapped lines are joined first; a blank line always ends a sentence."""
    sentences = []
    for block in re.split(r"\n[ \t\r]*\n", text):
        prose, start = join_lines(block.splitlines()), 0
        for end in re.finditer(_END, prose):
            if _ends_sentence(prose, start, end):
                sentences.append(prose[start : end.end()].strip())
                start = end.end()
        sentences.append(prose[start:].strip())
    return [sentence for sentence in sentences if sentence]


def _ends_sentence(prose: str, start: int, end: re.Match[str]) -> bool:
    after = prose[end.end() : end.end() + 40].lstrip(_OPENERS)
    if end["stop"] is None:
        return not (end["quote"] and after.startswith(("と", "って", "，", "、", "的")))
    next_word = after.partition(" ")[0]
    if next_word.islower() and after[0].isalpha():
        return False
    if after.startswith((".", ",", ";", ":", "&")):
        return False
    if end["stop"] != ".":
        return True
    before = prose[max(start, end.start() - 40) : end.start()]
    return not _is_abbreviation(before, next_word)


def _is_abbreviation(before: str, next_word: str) -> bool:
    word = before.rpartition(" ")[2].lstrip(_OPENERS)
    if word in _BEFORE_ANYTHING or _ENUMERATOR.fullmatch(before):
        return True
    if word.isdigit():
        return len(word) <= 2 and bool(
            _GERMAN_MONTH.match(next_word) or _ORDINAL_AFTER.search(before)
        )
    if word.lower() in _BEFORE_NUMBERS and re.match(r"[£$€§#+−-]?\d|[A-Z]{1,3}-?\d", next_word):
        return True
    if word.lower() in _AMBIGUOUS or _DOTTED.fullmatch(word):
        is_word_or_unit = word == "no" or re.search(r"\d [A-Za-z]$", before)
        return not is_word_or_unit and next_word.rstrip(",") not in _STARTERS
    return False
