"""Rules on any text of the wiki: its encoding, secrets and open contradictions."""

import re
from collections.abc import Iterator

from wikigate.checks.lint.rules import Problem
from wikigate.sources.secrets import find_secrets
from wikigate.wiki.claims import SUPERSEDED
from wikigate.wiki.page import DISPUTE_OPENING, SETTLED_OPENING, Page

HOW_TO_SETTLE = (
    f"change the block's first two lines to `{SETTLED_OPENING[0]}` and `{SETTLED_OPENING[1]}`, "
    f"and put `{SUPERSEDED}` before each claim that no longer holds."
)
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_TOKEN_BYTES = bytes(
    ord("a" if re.fullmatch(r"[\w+/=.-]", chr(byte), re.ASCII) else " ") for byte in range(256)
)
_SHORTEST_TOKEN = b"a" * 16
_UNPREFIXED_SECRET = re.compile(rb"[A-Za-z0-9+/]{40}")
_NAME_BEFORE = 60


def encoding_problems(page: Page) -> Iterator[Problem]:
    text = page.text
    if "\0" in text or not (text.isascii() or _is_encodable(text)):
        row = next(row for row, line in enumerate(page.lines) if _NOT_TEXT.search(line))
        what = "a NUL byte" if "\0" in page.lines[row] else "bytes that are not UTF-8"
        yield "encoding", row, f"this line holds {what}. Save the file as UTF-8 text."


def _is_encodable(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def contradiction_problems(page: Page) -> Iterator[Problem]:
    for block in page.disputes if "!" in page.text and DISPUTE_OPENING[0] in page.text else ():
        if page.prose[block.start] == DISPUTE_OPENING[0]:
            message = f"sources disagree here. To settle it, {HOW_TO_SETTLE}"
            yield "contradiction", block.start, message


def may_hold_secrets(data: bytes) -> bool:
    """Never False for a text with a secret, and many times faster than searching all of it.

    Every kind but a private key is one long token, or one that follows its name.
    """
    classes, tokens, end = data.translate(_TOKEN_BYTES) + b" ", set(), 0
    while (start := classes.find(_SHORTEST_TOKEN, end)) >= 0:
        end = classes.find(b" ", start)
        if end - start >= 40 and _UNPREFIXED_SECRET.search(data, start, end):
            start = max(start - _NAME_BEFORE, 0)
        tokens.add(data[start:end])
    return b"PRIVATE KEY" in data or bool(find_secrets(b" ".join(tokens).decode("latin-1")))


def secret_problems(text: str) -> Iterator[Problem]:
    if not (kinds := find_secrets(text)):
        return
    lines = text.split("\n")
    placed = [
        (row, kind)
        for row, line in enumerate(lines)
        if len(line) >= len(_SHORTEST_TOKEN)
        for kind in find_secrets(line)
    ]
    # A key that spans lines shows on none of them alone.
    opening = next((row for row, line in enumerate(lines) if "PRIVATE KEY" in line), 0)
    placed += [(opening, kind) for kind in sorted(set(kinds) - {kind for _, kind in placed})]
    for row, kind in placed:
        yield "secret", row, f"this looks like a secret ({kind}). Revoke it, then remove it."
