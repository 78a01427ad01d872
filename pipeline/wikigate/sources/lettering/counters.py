"""The numbers of list items."""


def counter_text(number: int, style: str) -> str:
    """A list counter in the style `1`, `a`, `A`, `i` or `I`."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    if style in "aA":
        return chr(ord(style) + (number - 1) % 26) * ((number - 1) // 26 + 1)
    roman = ""
    for place, letters in zip((1000, 100, 10, 1), ("M??", "CDM", "XLC", "IVX"), strict=True):
        digit, one, five, ten = number // place % 10, letters[0], letters[1], letters[2]
        roman += {4: one + five, 9: one + ten}.get(digit, five * (digit // 5) + one * (digit % 5))
    return roman if style == "I" else roman.lower()
