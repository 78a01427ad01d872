"""Sentences that mean something else after another sentence."""

import re

_LEANS_BACK = re.compile(
    r"(?:[^,]{1,30}, )?(?:he|she|it|they|his|her|its|their|this|these|those|that|such|there|here"
    r"|however|but|and|or|so|then|thus|therefore|also|instead|otherwise|yet|hence|moreover"
    r"|furthermore|nevertheless|similarly|likewise|consequently|meanwhile|another|others|both"
    r"|for (?:example|instance)|in (?:addition|contrast|particular)|as a result"
    r"|nor|the (?:latter|former))\b|[他她它这那其该但而]|然而|因此|此外|例如|同时",
    re.IGNORECASE,
)


def leans_back(sentence: str) -> bool:
    """It needs the sentence before it: "He left in May."."""
    return _LEANS_BACK.match(sentence) is not None
