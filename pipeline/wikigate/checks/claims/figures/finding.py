"""The figures in a text, with their units and bounds."""

import re
from dataclasses import replace

from wikigate.checks.claims.figures.dates import find_dates
from wikigate.checks.claims.figures.figure import Figure
from wikigate.checks.claims.figures.numerals import next_numeral, read_numeral
from wikigate.checks.claims.figures.units import UNITS, currency_before, unit_after

_RANGE_LINK = re.compile(r" ?(?:[-–—]|to|and|or) ?")
_PLURAL = re.compile(r" [a-z]{3,}s\b")
_BEFORE_YEAR = re.compile(r"(?i)\b(?:in|since|until|by|the|its|for|during|from|before|after) $")
_BOUND = re.compile(
    r"(?:\b(?:(?P<over>at least|(?:no|not) (?:less|fewer) than|a minimum of|upwards of)"
    r"|(?P<under>at most|up to|(?:no|not) more than|a maximum of|less than|fewer than"
    r"|under|below|as (?:much|many|large|high|long) as)"
    r"|(?P<above>more than|greater than|over|above|in excess of|exceed(?:s|ed|ing)?)"
    r"|(?P<about>about|around|approximately|approx\.|roughly|nearly|almost|circa|some|close to"
    r"|an estimated)) |(?P<circa>[~≈]|约为?) ?)$",
    re.IGNORECASE,
)
_BOUND_AFTER = re.compile(
    r"(?: [a-z]+)? or (?:(?P<over>more|higher|above|over)|(?P<under>less|fewer|lower|below|under))"
    r"\b(?! than)"
)
_BOUND_NAMES = {"above": "over", "circa": "about"}


def find_figures(text: str) -> list[Figure]:
    """In order of position. The parts of one date share its text and position."""
    figures, pieces, done = [], [], 0
    for date in sorted(find_dates(text), key=lambda date: date.start):
        written = text[date.start : date.end]
        figures += [
            Figure(written, date.start, date.end, values, part=part)
            for part, values in date.parts.items()
        ]
        pieces += [text[done : date.start], "\0" * len(written)]
        done = date.end
    numbers = _find_numbers("".join([*pieces, text[done:]]))
    return sorted(figures + numbers, key=lambda figure: figure.start)


def _find_numbers(text: str) -> list[Figure]:
    numbers: list[Figure] = []
    at = 0
    while match := next_numeral(text, at):
        number = _read_number(match)
        at = number.end if number else match.end()
        if number is None:
            continue
        if numbers and _RANGE_LINK.fullmatch(text, numbers[-1].end, number.start):
            numbers[-1], number = _complete_range(numbers[-1], number, text)
        numbers.append(number)
    return numbers


def _read_number(match: re.Match[str]) -> Figure | None:
    text = match.string
    unit, start = currency_before(text, match.start())
    numeral = read_numeral(match, is_money=unit is not None)
    end, part = numeral.end, ""
    if numeral.percent:
        unit = UNITS["%"]
    elif unit is None:
        unit, end = unit_after(text, end)
    if _is_year(text, start, numeral.end) and (unit is None or text[end - 1] == "年"):
        unit, part = None, "year"
    weak = numeral.weak and (unit is None or numeral.percent or match[0].lower() != "one")
    if match["han"]:
        weak = numeral.weak and (unit is None or match[0] == "一")
    if not numeral.values or (weak and unit and match["count"]):
        return None
    bound = _BOUND.search(text, max(start - 20, 0), start) or _BOUND_AFTER.match(text, end)
    bound_name = (bound and bound.lastgroup) or ""
    return Figure(
        text=text[start:end],
        start=start,
        end=end,
        values=numeral.values,
        unit=unit,
        part=part,
        step=numeral.step,
        bound=_BOUND_NAMES.get(bound_name, bound_name),
        weak=weak,
        spelled=numeral.spelled,
    )


def _is_year(text: str, start: int, end: int) -> bool:
    """Not "1200 trucks", though "in 2020 sales fell" is."""
    if not re.fullmatch(r"1\d{3}|20\d\d", text[start:end]):
        return False
    return not _PLURAL.match(text, end) or bool(_BEFORE_YEAR.search(text, max(start - 8, 0), start))


def _complete_range(low: Figure, high: Figure, text: str) -> tuple[Figure, Figure]:
    """Each end of "1939–45" or "5 to 10 million tonnes" lends the other what it leaves out."""
    if low.part == "year" and re.fullmatch(r"[-–—]\d\d", text[low.end : high.end]):
        year = low.values[0] // 100 * 100 + high.values[0]
        return low, replace(high, values=(year, *high.values), part="year")
    if low.part or high.part or low.weak:
        return low, high
    for word, scale in (("million", 1e6), ("billion", 1e9)):
        if word in high.text and low.values[0] < 1000:
            low = replace(low, values=(round(low.values[0] * scale, 9), *low.values))
    return replace(low, unit=low.unit or high.unit), high
