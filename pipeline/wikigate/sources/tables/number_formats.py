"""Spreadsheet numbers as their format codes display them, the same in every locale."""

import operator
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

# Excel shows 14 and 22 in the viewer's own date order. ISO order is the one nobody misreads.
BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00",
    12: "# ?/?", 13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 32: "h:mm",
    33: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
    **dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
    **dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
    **dict.fromkeys([14, *range(27, 32), 34, 35, 36, *range(50, 59)], "yyyy-mm-dd"),
}  # fmt: skip

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]?|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_COMPARE: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "=": operator.eq, "<>": operator.ne,
}  # fmt: skip
_DATE_PART = re.compile(r"[ymdhs]+|\[(?:h+|m+|s+)\]", re.I)
_DIGITS = ("0", "#", "?")
_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)

_Tokens = tuple[str, ...]


def display(value: float, code: str, *, from_1904: bool = False) -> str:
    if code in ("General", "", "@"):
        return _general(value)
    tokens, is_date, keeps_sign = _section_for(value, _sections(code))
    if is_date:
        return _date(value, tokens, from_1904) if 0 <= value < 2_957_000 else _general(value)
    text = _number(abs(value), tokens).strip()
    return "-" + text if value < 0 and keeps_sign and re.search("[1-9]", text) else text


def _general(value: float) -> str:
    whole_digits = len(str(int(abs(value))))
    text = f"{value:.{min(15, max(10, whole_digits + 4))}g}"
    return f"{Decimal(text):f}" if 1e-9 <= abs(value) < 1e15 else text.upper()


@lru_cache(maxsize=512)
def _sections(code: str) -> list[tuple[_Tokens, bool]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [(tuple(tokens), _is_date(tokens)) for tokens in sections[:3] if "@" not in tokens] or [
        (("General",), False)
    ]


def _is_date(tokens: list[str]) -> bool:
    """Beside digits, the letters of `CHF 0.00` or `0 days` are text. Only seconds have decimals."""
    bare = "".join(token for token in tokens if token[0] not in '"\\[_*')
    has_digits = re.search("[0#]", re.sub(r"(?i)(?:^|s)[.,]0+", "", bare))
    return not has_digits and any(map(_DATE_PART.fullmatch, tokens))


def _section_for(value: float, sections: list[tuple[_Tokens, bool]]) -> tuple[_Tokens, bool, bool]:
    for index, (tokens, is_date) in enumerate(sections):
        condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        if condition:
            if _COMPARE[condition[1]](value, float(condition[2])):
                return tokens, is_date, "-" not in tokens and "(" not in tokens
        elif index == len(sections) - 1 or (value < 0 if index else value > 0):
            # A negative number shown only by its colour would otherwise turn positive.
            return tokens, is_date, index == 0 or not re.search(r"[-−(▲△a-zA-Z]", _text(tokens))
        elif value == 0 and len(sections) == 2:
            return tokens, is_date, True
    return ("General",), False, True


def _text(tokens: _Tokens) -> str:
    """The words and signs of a section, without its currency."""
    text = "".join(_literal(token) for token in tokens if token[0] != "[")
    return re.sub(r"(?i)general|E[+-]|\b(?![CD]R\b)[A-Z]+", "", text)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return {'"': token.strip('"'), "\\": token[1:], "[": "", "_": "", "*": ""}.get(token[0], token)


def _number(value: float, tokens: _Tokens) -> str:
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(_general(value) if t.lower() == "general" else _literal(t) for t in tokens)
    start = places[0] - (places[0] > 0 and tokens[places[0] - 1] == ".")
    end = places[-1] + 1
    while "/" in tokens[start:] and end < len(tokens) and (tokens[end] in "/123456789"):
        end += 1
    scale = 2 * tokens.count("%")
    while end < len(tokens) and tokens[end] == ",":
        end, scale = end + 1, scale - 3
    number = Decimal(f"{value:.15g}").scaleb(scale, _EXACT)
    body = tokens[start:end]
    if exponent := next((token for token in body if token.lower() in ("e+", "e-")), None):
        text = _scientific(number, body, body.index(exponent))
    else:
        text = _fraction(number, body) if "/" in body else _fixed(number, body)
    return "".join([*map(_literal, tokens[:start]), text, *map(_literal, tokens[end:])])


def _fixed(number: Decimal, tokens: _Tokens) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    decimals = [token for token in tokens[point:] if token in _DIGITS]
    rounded = _EXACT.quantize(number, Decimal(1).scaleb(-len(decimals)))
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(tokens[:point].count("0"))
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    if "," in tokens[:point]:
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    else:
        # Telephone numbers and codes have literals between their digits.
        pieces = []
        for token in reversed(tokens[:point]):
            pieces.append(whole[-1:] if token in _DIGITS else _literal(token))
            whole = whole[:-1] if token in _DIGITS else whole
        whole += "".join(reversed(pieces))
    return f"{whole}.{fraction}" if fraction else whole


def _scientific(number: Decimal, tokens: _Tokens, split: int) -> str:
    mantissa = tokens[:split]
    step = max(1, mantissa.index(".") if "." in mantissa else len(mantissa))
    power = number.adjusted() // step * step if number else 0
    if Decimal(_fixed(number.scaleb(-power, _EXACT), mantissa).replace(",", "") or 0) >= 10**step:
        power += step
    sign = "-" if power < 0 else tokens[split][1].strip("-")
    digits = str(abs(power)).zfill(len(tokens) - split - 1)
    return f"{_fixed(number.scaleb(-power, _EXACT), mantissa)}E{sign}{digits}"


def _fraction(number: Decimal, tokens: _Tokens) -> str:
    above, _, below = "".join(map(_literal, tokens)).partition("/")
    if below.isdigit() and int(below):
        denominator, numerator = int(below), round(number * int(below))
    else:
        nearest = Fraction(number).limit_denominator(10 ** max(1, len(below)) - 1)
        numerator, denominator = nearest.as_integer_ratio()
    whole, rest = divmod(numerator, denominator) if " " in above else (0, numerator)
    return f"{whole or ''} {rest}/{denominator}".strip() if rest else str(whole)


def _date(value: float, tokens: _Tokens, from_1904: bool) -> str:
    lowered = [token.lower() for token in tokens]
    seconds = round(value * 86_400, lowered.count("0") if "." in lowered else 0)
    # Excel counts a 29 February 1900 that never was.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if value < 60 else 30)
    moment = epoch + timedelta(seconds=seconds)
    half = "AM" if moment.hour < 12 else "PM"
    hour = (moment.hour % 12 or 12) if {"am/pm", "a/p"} & set(lowered) else moment.hour
    month, day = _MONTHS[moment.month - 1], _DAYS[moment.weekday()]
    names = {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3], "dddd": day}
    names |= {"am/pm": half, "a/p": half[0], "yyyy": str(moment.year), "yyy": str(moment.year)}
    numbers = {"y": moment.year % 100, "m": moment.month, "d": moment.day, "h": hour}
    numbers |= {"s": moment.second, "[h": int(seconds // 3600), "[m": int(seconds // 60)}
    numbers["[s"] = int(seconds)
    units = [token.strip("[")[0] for token in lowered if _DATE_PART.fullmatch(token)]
    fraction = iter(f"{moment.microsecond:06}")
    pieces, seen = [], 0
    for token, key in zip(tokens, lowered, strict=True):
        is_unit = bool(_DATE_PART.fullmatch(key))
        seen += is_unit
        if key in names or not is_unit:
            pieces.append(
                names.get(key) or (next(fraction, "0") if key == "0" else _literal(token))
            )
            continue
        is_minute = key[0] == "m" and (units[: seen - 1][-1:] == ["h"] or units[seen:][:1] == ["s"])
        number = moment.minute if is_minute else numbers[key[:2] if key[0] == "[" else key[0]]
        pieces.append(str(number).zfill(min(2, len(key.strip("[]")))))
    return "".join(pieces)
