"""The numbers of list items."""


def counter_text(number: int, style: str) -> str:
    """A list counter in the style `1`, `a`, `A`, `i` or `I`."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    if style in "aA":
        return chr(ord(style) + (number - 1) % 26) * ((number - 1) // 26 + 1)
    from roman import toRoman

    return toRoman(number) if style == "I" else toRoman(number).lower()
