"""When two names stand for one subject."""

import re
from functools import lru_cache

from wikigate.wiki.layout import name_key

_LEGAL_FORM = re.compile(
    r"(?<=\w),? +(?:& +)?(inc|ltd|limited|llc|llp|plc|corp|co|gmbh|ag|pty|s\.?a|n\.?v|b\.?v)\.?$"
    r"|(?<=\w),? +(incorporated|corporation)$|(?<=\w)(股份有限公司|有限公司|株式会社)$",
    re.IGNORECASE,
)
_SAME_FORM = {"limited": "ltd", "incorporated": "inc", "corporation": "corp"}
_ARTICLE = re.compile(r"^(?:[Tt]he|THE|[Aa]n?) +(?=\w{2})")
# Lower case only: HTTPS is not several of HTTP.
_PLURAL = re.compile(r"(?<=[^\W\d]{3})(?:(ies)|(?<=ss|ch|sh|.x)es|(?<![sui])s)\b|(?<=[A-Z]{2})s\b")
_SOFT_ENDING = re.compile(r"(?<=[^\W\d]{3})(?:ie|(?<=ch)e)$")


def legal_form(name: str) -> str:
    found = _LEGAL_FORM.search(name)
    form = "".join(filter(None, found.groups())).lower().replace(".", "") if found else ""
    return _SAME_FORM.get(form, form)


def singular_words(text: str) -> list[str]:
    words = name_key(_PLURAL.sub(lambda found: "y" if found[1] else "", text)).split()
    # "Movies" and "caches" have lost more than their s, so their singulars must too.
    return [_SOFT_ENDING.sub(lambda found: "y" * (found[0] == "ie"), word) for word in words]


def run_together(words: list[str]) -> str:
    """E-mail is email and GPT 4 is GPT4, but 1.0 is not 10."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


@lru_cache(maxsize=4096)
def subject_key(name: str) -> str:
    """Equal across case, accents, plurals, hyphens, articles and company suffixes."""
    return run_together(singular_words(_ARTICLE.sub("", _LEGAL_FORM.sub("", name))))


def is_same_subject(one: str, other: str) -> bool:
    """Acme Ltd is Acme, and so is Acme GmbH, but those two are different companies."""
    forms = {legal_form(one), legal_form(other)} - {""}
    return subject_key(one) == subject_key(other) and len(forms) < 2
