"""Web and e-mail addresses, which are compared whole and not word by word."""

import re

_ADDRESS = (
    r"(?ai)(?:\b(?:https?|ftp)://|\bwww\.)[^\s<>\"'`|\])\u3000-\u9fff]+"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}"
    r"|(?<![\w.@/-])(?:[a-z\d-]{1,63}\.){1,5}(?:com|org|net|gov|edu|io|example)\b(?:/[\w/.?=&%#-]*)?"
)
_MAY_HOLD_ONE = re.compile(r"\.\w|//")


def addresses_in(text: str) -> list[str]:
    return re.findall(_ADDRESS, text) if _MAY_HOLD_ONE.search(text) else []


def without_addresses(text: str) -> str:
    return re.sub(_ADDRESS, " ", text) if _MAY_HOLD_ONE.search(text) else text


def plain_address(address: str) -> str:
    return re.sub(r"^(?:\w+://)?(?:www\.)?", "", address.lower()).rstrip(".,;:!?/")
