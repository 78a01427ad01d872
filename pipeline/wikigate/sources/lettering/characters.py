"""Characters as a person sees them."""

import re
import unicodedata

# A break that the author typed, as opposed to `\n`, where a line merely wrapped.
HARD_BREAK = "\u2028"
# Scripts written without spaces between words.
UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"

# Listed rather than looked up by category, which would vary with the Python version.
_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0d\ufeff\uffa0\ufff9-\ufffc\ufffe\uffff"
    "\U000e0000-\U000e0fff]"
    # Joiners shape Persian, Indic scripts and emoji, and do nothing after Latin letters.
    "|(?<![\u0600-\u1fff\u2600-\u27bf\ufe0f\U0001f000-\U0001faff])[\u200c\u200d]"
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_PLAIN = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys([0xA0, 0x202F, 0x205F, *range(0x2000, 0x200B)], " "),
    **dict.fromkeys([0x0B, 0x0C, 0x85, 0x2029], HARD_BREAK),
    0x0D: "\n",
    0x2010: "-",
    0x2011: "-",
}
_NOT_PLAIN = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
_RAISED = dict(zip("0123456789+-−–=()ni,", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ˒", strict=True))
_LOWERED = dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))
_SYMBOL = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyzDFGLPQSWY-£³±´¸¹»°¥®¬·Ö",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΨ−≤≥±×÷≠≈°∞→←•√",
        strict=True,
    )
)
_WINGDINGS = dict(zip("üûþý¨oàß", "✓✗☑☒☐☐→←", strict=True))
_READS_THE_SAME = re.compile(r"st|nd|rd|th|er|re|e|ème|TM|\[.*\]|[^\w]*|[⁰¹²³⁴-₎]+")


def visible(text: str) -> tuple[str, int]:
    """The text in its plainest form, and how many invisible characters were dropped."""
    if text.isascii() and text.isprintable():
        return text, 0
    text, dropped = _INVISIBLE.subn("", _TERMINAL_COLOUR.sub("", text).replace("\r\n", "\n"))
    text = text.replace("\xad\n", "").replace("\xad", "")
    text = _NOT_PLAIN.sub(lambda match: _PLAIN[ord(match[0])], text)
    return unicodedata.normalize("NFC", text), dropped


def superscript(text: str) -> str:
    """`3` as `³`, so that 10³ never reads as 103; `^(k)` where Unicode has no raised form."""
    return _shifted(text, _RAISED, "^")


def subscript(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    core = text.strip()
    if core != "," and set(core) <= forms.keys():
        return "".join(forms.get(character, character) for character in text)
    return text if _READS_THE_SAME.fullmatch(core) else text.replace(core, f"{sign}({core})")


def from_symbol_font(font: str, code: str) -> str:
    """Old documents store ≥ or μ as a hexadecimal position in the Symbol or Wingdings font."""
    position = chr(int(code, 16) & 0xFF)
    if font == "Symbol":
        return _SYMBOL.get(position, position if position.isascii() else "\ufffd")
    return _WINGDINGS.get(position, "•") if font.startswith("W") else chr(int(code, 16))
