"""Units of measure, so that 3 years equals 36 months and differs from 3 months."""

import re
from dataclasses import dataclass

from wikigate.checks.claims.words import any_of


@dataclass(frozen=True)
class Unit:
    """`size` is in the dimension's base unit. Units of size 0 do not convert, like currencies."""

    dimension: str
    name: str
    size: float


_DAY = 86_400
_YEAR = 365.25 * _DAY
# Spellings are separated by commas, and each may take a plural s.
_TABLE: dict[str, list[tuple[float, str]]] = {
    "share": [(1, "%,percent,per cent,pct,prozent,pour cent,por ciento")],
    "points": [(1, "percentage point"), (0.01, "basis point")],
    "time": [
        (0.001, "millisecond,ms,毫秒"),
        (1, "second,sec,秒"),
        (60, "minute,min,分钟"),
        (3600, "hour,hr,h,小时"),
        (_DAY, "day,calendar day,天"),
        (0, "business day,working day,个工作日"),
        (7 * _DAY, "week,周,星期"),
        (_YEAR / 12, "month,个月"),
        (_YEAR, "year,yr,年"),
        (10 * _YEAR, "decade"),
        (100 * _YEAR, "century,centuries,世纪"),
    ],
    "length": [
        (1e-9, "nanometre,nanometer,nm"),
        (0.001, "millimetre,millimeter,mm,毫米"),
        (0.01, "centimetre,centimeter,cm,厘米"),
        (1, "metre,meter,m,米"),
        (1000, "kilometre,kilometer,km,公里,千米"),
        (0.0254, "inch,inches,英寸"),
        (0.3048, "foot,feet,ft,英尺"),
        (0.9144, "yard,yd,码"),
        (1609.344, "mile,mi,英里"),
    ],
    "area": [
        (1, "square metre,square meter,sq m,m2,平方米"),
        (1e6, "square kilometre,square kilometer,sq km,km2,平方公里"),
        (0.092903, "square foot,square feet,sq ft"),
        (2_589_988, "square mile,sq mi,平方英里"),
        (1e4, "hectare,公顷"),
        (4046.86, "acre,英亩"),
    ],
    "volume": [(0.001, "millilitre,milliliter,ml"), (1, "litre,liter,l,升"), (3.785, "gallon")],
    "mass": [
        (1e-6, "microgram,mcg,μg"),
        (0.001, "milligram,mg,毫克"),
        (1, "gram,g,克"),
        (1000, "kilogram,kilo,kg,公斤,千克"),
        (1e6, "tonne,ton,metric ton,吨"),
        (28.35, "ounce,oz"),
        (453.592, "lb"),
    ],
    "speed": [
        (1, "km/h,kph,kilometres per hour,kilometers per hour"),
        (1.609344, "mph,miles per hour,miles an hour"),
    ],
    "data": [
        (1, "byte"),
        (1e3, "kilobyte,kb,kib"),
        (1e6, "megabyte,mb,mib"),
        (1e9, "gigabyte,gb,gib"),
        (1e12, "terabyte,tb,tib"),
    ],
    "power": [(1, "watt"), (1e3, "kilowatt,kw"), (1e6, "megawatt,mw"), (1e9, "gigawatt,gw")],
    "frequency": [(1, "hertz,hz"), (1e3, "khz"), (1e6, "megahertz,mhz"), (1e9, "gigahertz,ghz")],
    "temperature": [
        (0, "°c,° c,celsius,degrees celsius,degrees c,degrees centigrade,摄氏度"),
        (0, "°f,° f,fahrenheit,degrees fahrenheit,degrees f,华氏度"),
    ],
    "money": [
        (0, "$,us$,usd,dollar,us dollar,美元"),
        (0, "€,eur,euro,欧元"),
        (0, "£,gbp,pound,pounds sterling,英镑"),
        (0, "¥,jpy,yen,cny,rmb,yuan,日元,元"),
        (0, "₹,inr,rupee"),
        (0, "chf,franc,swiss franc"),
    ],
}
UNITS = {
    spelling: Unit(dimension, spellings.split(",")[0], size)
    for dimension, units in _TABLE.items()
    for size, spellings in units
    for spelling in spellings.split(",")
}
_CURRENCY_BEFORE = re.compile(r"(?:[$€£¥₹]|\b(?:US\$|USD|EUR|GBP|JPY|CNY|RMB|INR|CHF)) ?$")
_UNIT_AFTER = rf"(?i)[ -]?({any_of(UNITS)})(?:s?(?![a-z\d])|(?<![a-z]))"


def currency_before(text: str, at: int) -> tuple[Unit | None, int]:
    """The currency that ends at `at`, and where it starts."""
    match = _CURRENCY_BEFORE.search(text, max(at - 4, 0), at)
    return (UNITS[match[0].strip().lower()], match.start()) if match else (None, at)


def unit_after(text: str, at: int) -> tuple[Unit | None, int]:
    """The unit that starts at `at`, and where it ends."""
    match = re.compile(_UNIT_AFTER).match(text, at)
    unit = UNITS.get(match[1].lower()) if match else None
    return (unit, match.end()) if match and unit else (None, at)


def same_unit(one: Unit, other: Unit) -> bool:
    return one == other or {one.name, other.name} == {"£", "lb"}  # Both are written "pounds".
