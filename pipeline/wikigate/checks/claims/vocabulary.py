"""The words, names and addresses that a source holds, outside of lines that address a model."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from wikigate.checks.claims.addresses import addresses_in, plain_address, without_addresses
from wikigate.checks.claims.words import WORD, content_of

_CAPITALISED_RUN = re.compile(r"\b[A-Z]\w*(?:[ -](?:(?:of|and|for|the|&) ){0,2}[A-Z]\w*){1,7}")


class Vocabulary:
    def __init__(self, statements: Callable[[], Iterable[tuple[int, str]]]) -> None:
        """`statements` gives each line with its number. What recurs in them is parsed once."""
        self._statements = statements
        self.lower_case: set[str] = set()
        self.addresses: set[str] = set()
        by_token: dict[str, array[int]] = defaultdict(lambda: array("I"))
        for number, text in statements():
            for token in text.split():
                by_token[token].append(number)
        by_word: dict[str, array[int]] = defaultdict(lambda: array("I"))
        for token, numbers in by_token.items():
            words = WORD.findall(token)
            for word in content_of(words):
                by_word[word] += numbers
            if addresses := addresses_in(token):
                words = WORD.findall(without_addresses(token))
            for address in map(plain_address, addresses):
                self.addresses |= {address, address.partition("/")[0]}
            self.lower_case.update(filter(str.islower, words))
        self.lines_with = {word: array("I", sorted(set(found))) for word, found in by_word.items()}

    @cached_property
    def initials(self) -> set[str]:
        texts = (without_addresses(text) for _, text in self._statements())
        names = {name for text in texts for name in _CAPITALISED_RUN.findall(text)}
        return {letters for name in names for letters in initials_of(name)}


def initials_of(name: str) -> set[str]:
    """The acronyms that a run of words could be known by: "dd" and "dod" among them."""
    words = WORD.findall(name)
    found = set()
    for kept in (words, [word for word in words if word[0].isupper()]):
        letters = "".join(word[0] for word in kept).lower()
        found |= {letters[a:b] for a in range(len(letters)) for b in range(a + 2, len(letters) + 1)}
    return found
