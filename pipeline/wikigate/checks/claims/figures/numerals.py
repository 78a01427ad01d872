"""Numbers in digits, English words or Chinese characters, and the values they may stand for."""

import re
from dataclasses import dataclass
from functools import cache

from wikigate.checks.claims.words import any_of

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_UNIT_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_CARDINALS = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: value for value, word in enumerate(_UNIT_ORDINALS.split())} | {
    word[:-1] + "ieth": 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {
    word: scale
    for scale, words in {
        12: "dozen",
        100: "hundred 百",
        10**3: "thousand k 千",
        10**4: "万 萬",
        10**5: "lakh",
        10**6: "million mn mln mio millionen millions millones millón milhões milioni miljoen 百万",
        10**7: "crore 千万",
        10**8: "亿 億",
        10**9: "billion bn mrd milliarde milliarden milliard milliards miliardi miljard",
        10**12: "trillion tn 万亿",
    }.items()
    for word in words.split()
}
_MONEY_SCALES = {"m": 10**6, "mm": 10**6, "b": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
_COUNTS = {"once": 1, "twice": 2, "thrice": 3, "both": 2}
_HAN_DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")} | {
    "〇": 0,
    "两": 2,
}
_SMALL = any_of([word for word, value in _CARDINALS.items() if 0 < value < 10])
_SMALL_ORDINAL = any_of([word for word, value in ORDINALS.items() if 0 < value < 10])
_BELOW_100 = (
    rf"(?:(?:{any_of(_TENS.split())})[- ](?:{_SMALL}|{_SMALL_ORDINAL})|"
    rf"{any_of(_CARDINALS | ORDINALS)})\b"
)
_BIG_WORDS = ["dozen", "hundred", "thousand", "million", "billion", "trillion"]
_BIG = rf"(?:{any_of(_BIG_WORDS)})\b"
_NUMERAL = (
    r"(?i)(?:(?P<digits>(?:(?<![^\s(])-)?(?<![A-Za-z\d_])(?<!\d\.)"
    r"(?:\d{1,3}(?: \d{3}){1,4}(?![\d,.]\d|\d)|\d{1,24}(?:[.,]\d{1,24}){0,6}|(?<!\S)\.\d{1,24}))"
    r"(?P<ordinal>(?:st|nd|rd|th)\b)?"
    r"|\b(?P<share>\b(?:(?:a|one|two|three|four|nine)[- ](?:third|quarter|fourth|fifth|tenth)s?"
    r"(?= (?:of|more|less|higher|lower)\b)|(?:(?<=by )|(?<=by about )|(?<=by nearly ))"
    r"a (?:third|quarter|fifth|tenth)(?! [a-z]{4})|(?:one|two|three)[- ](?:third|quarter)s?"
    r"|(?:one[- ])?half(?: a(?= [mbt]r?illion))?)\b)"
    rf"|\b(?P<words>(?:a (?={_BIG})|{_BELOW_100}[- ](?={_BIG}))?"
    rf"(?:{_BIG}(?:,? (?:and )?{_BELOW_100}| {_BIG}| (?={_BIG})){{0,8}}|{_BELOW_100})"
    r"(?: and a half\b)?)"
    rf"|\b(?P<count>{any_of(_COUNTS)})\b"
    r"|(?P<han>(?:百分之)?[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿]{0,15}))"
)
_NUMBER_WORDS = [*_CARDINALS, *ORDINALS, *_PARTS, *_COUNTS, *_BIG_WORDS]
# Every numeral has one of these within `_LEAD_IN` characters of its start: "-.5", "a dozen".
_CORE = rf"(?i)[\d十{''.join(_HAN_DIGITS)}]|\b{any_of(_NUMBER_WORDS)}s?\b"
_LEAD_IN = 3
_SCALE_AFTER = re.compile(
    rf"[ -]?({any_of(_SCALES | _MONEY_SCALES)})(?![a-z/克米瓦])", re.IGNORECASE
)


@dataclass(frozen=True)
class Numeral:
    """`values` has two readings for the likes of 1.500. `step` is the last digit that counts.

    A `weak` numeral is often no number at all: "one of", "at first", "both".
    """

    end: int
    values: tuple[float, ...]
    step: float = 1
    weak: bool = False
    percent: bool = False
    spelled: bool = True


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(_CORE), re.compile(_NUMERAL)


def next_numeral(text: str, start: int) -> re.Match[str] | None:
    """Trying the whole pattern at every character takes far longer."""
    cores, numeral = _patterns()
    for core in cores.finditer(text, start):
        for at in range(max(start, core.start() - _LEAD_IN), core.start() + 1):
            if match := numeral.match(text, at):
                return match
    return None


def read_numeral(match: re.Match[str], is_money: bool) -> Numeral:
    written = match[0].lower()
    if match["words"]:
        value = _spelled(written)
        weak = written in ("one", "zero", "first", "second", "third")
        return Numeral(match.end(), (value,), _step(str(int(value))), weak)
    if match["count"]:
        return Numeral(match.end(), (_COUNTS[written],), weak=True)
    if match["han"]:
        percent = written.startswith("百分之")
        value = _han(written.removeprefix("百分之"))
        return Numeral(match.end(), (value,), weak=not percent, percent=percent)
    scale, end = _scale_after(match, is_money)
    if match["share"]:
        share = _share(written.removesuffix(" a"))
        if scale > 1:
            return Numeral(end, (share * scale,), scale / 10)
        percentages = 100 * share, round(100 * share), round(100 * share, 1)
        return Numeral(end, percentages, 10, weak=written == "half", percent=True)
    values = tuple(round(value * scale, 9) for value in _readings(match["digits"]))
    first, comma, _ = match["digits"].partition(",")
    after_number = re.fullmatch(r"\d,", match.string[max(match.start() - 2, 0) : match.start()])
    if comma and (after_number or not values):  # A list without spaces: 1,2,3.
        return Numeral(match.start() + len(first), tuple(_readings(first)), spelled=False)
    return Numeral(end, values, _step(match["digits"]) * scale, spelled=False)


def _scale_after(match: re.Match[str], is_money: bool) -> tuple[int, int]:
    after = _SCALE_AFTER.match(match.string, match.end())
    scales = _SCALES | _MONEY_SCALES if is_money else _SCALES
    if after and after[1].lower() in scales and after[0] != " K":
        return scales[after[1].lower()], after.end()
    return 1, match.end()


def _readings(digits: str) -> list[float]:
    """English punctuation first, then continental. Anything else, like 1.2.3, has no value."""
    digits = digits.replace(" ", "")
    readings = []
    if re.fullmatch(r"-?(?:\d*|\d{1,3}(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?", digits):
        readings.append(float(digits.replace(",", "")))
    if re.fullmatch(r"-?(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,(?:\d\d?|\d{4,}))", digits):
        readings.append(float(digits.replace(".", "").replace(",", ".")))
    return readings


def _step(digits: str) -> float:
    whole, _, decimals = digits.replace(",", "").replace(" ", "").partition(".")
    return 10.0 ** (-len(decimals) if decimals else len(whole) - len(whole.rstrip("0") or "0"))


def _share(written: str) -> float:
    *count, part = re.split("[- ]", written)
    return (_CARDINALS.get(count[0], 1) if count else 1) / _PARTS.get(part.removesuffix("s"), 2)


def _spelled(written: str) -> float:
    total = group = 0.0
    for word in re.findall(r"\w+", written):
        scale = _SCALES.get(word, 1)
        if scale >= 1000:
            total, group = total + (group or 1) * scale, 0
        elif scale > 1:
            group = (group or 1) * scale
        else:
            group += 0.5 if word == "half" else _CARDINALS.get(word) or ORDINALS.get(word, 0)
    return total + group


def _han(written: str) -> float:
    total = group = digits = 0
    for character in written:
        scale = 10 if character == "十" else _SCALES.get(character, 1)
        if scale == 1:
            digits = 10 * digits + _HAN_DIGITS[character]
        elif scale < 10**4:
            group, digits = group + (digits or 1) * scale, 0
        else:
            total, group, digits = total + (group + digits) * scale, 0, 0
    return total + group + digits
