"""Dates and times of day, as parts that can be compared one by one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wikigate.checks.claims.figures.numerals import ORDINALS
from wikigate.checks.claims.words import any_of

_MONTHS = {
    name: number
    for number, names in enumerate(
        [
            "January Jan Januar janvier enero gennaio janeiro januari",
            "February Feb Februar février febrero febbraio fevereiro februari",
            "March Mar März mars marzo março maart",
            "April Apr avril abril aprile",
            "May Mai mai mayo maggio maio mei",
            "June Jun Juni juin junio giugno junho juni",
            "July Jul Juli juillet julio luglio julho juli",
            "August Aug août agosto augustus",
            "September Sep Sept septembre septiembre settembre setembro",
            "October Oct Oktober octobre octubre ottobre outubro",
            "November Nov novembre noviembre novembro",
            "December Dec Dezember décembre diciembre dicembre dezembro",
        ],
        1,
    )
    for name in names.split()
}
_HAN_MONTHS = [*"一二三四五六七八九十", "十一", "十二"]
_MONTHS |= {name.upper(): number for name, number in _MONTHS.items()}
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_MONTH = rf"\b(?P<month>{any_of(_MONTHS)})\b"
_DAY = rf"\b(?P<day>[0-3]?\d(?:st|nd|rd|th|er)?|(?:twenty-|thirty-)?(?:{any_of(ORDINALS)}))\b"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_THEN_YEAR = rf"(?:\.?,?[ -](?:of |de )?{_YEAR})"
# Most lines have no date, and these tell so at a fraction of the cost.
_NAMES = {*_MONTHS, *_WEEKDAYS, *(f"{day}s" for day in _WEEKDAYS)}
_WORD = re.compile(r"\w{3,}")
_NUMERIC = re.compile(r"\d(?:[-/.:]\d| ?[AaPp]\.?[Mm])|月")
# Tried in order; a later pattern never takes text that an earlier one has.
_PATTERNS = (
    rf"(?<![\d.]){_YEAR}([-/.])(?P<month>[01]?\d)\2(?P<day>[0-3]?\d)(?!\.?\d)",
    rf"(?<![\d.])(?P<day>[0-3]?\d)([-/.])(?P<either>[0-3]?\d)\2{_YEAR}",
    rf"(?:{_YEAR} ?年 ?|(?<!\d))(?P<month>[01]?\d|{any_of(_HAN_MONTHS)}) ?月"
    r"(?: ?(?P<day>[0-3]?\d) ?[日号])?",
    rf"(?<![:.,]){_DAY}\.?[ -](?:of |de )?{_MONTH}(?! \d\d?\b(?!:)){_THEN_YEAR}?",
    rf"{_MONTH}\.? (?:the )?{_DAY}(?![.,:]\d){_THEN_YEAR}?",
    rf"{_MONTH}{_THEN_YEAR}",
    r"\b(?P<month>January|February|April|June|July|August|September|October|November|December"
    r"|(?<=[a-z][ -])(?:March|May))\b(?! [A-Z][a-z])",
    rf"\b(?P<weekday>{any_of(_WEEKDAYS)})s?\b",
    r"(?i)(?<![\d:.])(?P<hour>[01]?\d)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b",
    r"(?<![\d:])(?P<hour>[0-2]?\d):(?P<minute>[0-5]\d)(?!:?\d)",
)


@dataclass(frozen=True)
class Date:
    """Each part has every value it may mean: 04/03/2026 is in March or in April."""

    start: int
    end: int
    parts: dict[str, tuple[float, ...]]


def find_dates(text: str) -> Iterator[Date]:
    if _NAMES.isdisjoint(_WORD.findall(text)) and not _NUMERIC.search(text):
        return
    for pattern in map(re.compile, _PATTERNS):
        matches = list(pattern.finditer(text))
        for match in matches:
            yield Date(match.start(), match.end(), _parts(match.groupdict()))
        if matches:
            text = pattern.sub(lambda match: "\0" * len(match[0]), text)


def _parts(found: dict[str, str | None]) -> dict[str, tuple[float, ...]]:
    if weekday := found.get("weekday"):
        return {"weekday": (_WEEKDAYS.index(weekday),)}
    if hour := found.get("hour"):
        minutes = 60 * int(hour) + int(found["minute"] or 0)
        if half := found.get("half"):
            return {"clock": (minutes % 720 + 720 * (half in "pP"),)}
        return {"clock": (minutes, minutes + 720) if len(hour) == 1 else (minutes,)}
    month, day = _number(found.get("month") or found.get("either")), _number(found.get("day"))
    readings = [(month, day), (day, month)] if found.get("either") else [(month, day)]
    readings = [reading for reading in readings if reading[0] <= 12] or readings
    parts: dict[str, tuple[float, ...]] = {"month": tuple(month for month, _ in readings)}
    if day:
        parts["day"] = tuple(100 * month + day for month, day in readings)
    if year := found.get("year"):
        parts["year"] = (int(year),)
    return parts


def _number(written: str | None) -> int:
    if not written:
        return 0
    if digits := re.match(r"\d+", written):
        return int(digits[0])
    if written in _HAN_MONTHS:
        return _HAN_MONTHS.index(written) + 1
    tens, _, last = written.rpartition("-")
    return _MONTHS.get(written) or ORDINALS[last] + {"twenty": 20, "thirty": 30}.get(tens, 0)
