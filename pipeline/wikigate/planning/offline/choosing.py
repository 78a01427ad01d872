"""Which sentences are worth filing, and which of them open the summary."""

import math
import re
from collections import Counter

from wikigate.checks.claims import content_words
from wikigate.planning.offline.homes import BRIEF, Role, role_of
from wikigate.planning.offline.phrases import Subject
from wikigate.planning.offline.sentences import SENTENCE_END, Sentence

_WEIGHTY = re.compile(r"\d|\b(?:must|shall|may|not|never|only)\b|必须|不得")
_ALWAYS_FILED = 40
_SHARE_FILED = 0.6
_KEY_SENTENCES = 3


def chosen(
    sentences: list[Sentence], homes: dict[int, Subject], title: str, most: int
) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to file, and the few that open the summary, each in the source's order."""
    scores = _scores(sentences, homes, title)
    best_first = sorted(sentences, key=lambda sentence: -scores[sentence.number])
    # On the summary, no sentence is parted from one that leans on it, or from its question.
    staying = [sentence for sentence in sentences if sentence.number not in homes]
    bound = {s.number - 1 for s in staying if s.leans_back}
    bound |= {s.number for s in staying if s.section.endswith(("?", "？"))}
    free = [s for s in best_first if not s.leans_back and s.number not in bound]
    key = free[: min(_KEY_SENTENCES, (len(sentences) + 3) // 4, most - 1)]
    room = min(most - len(key), max(_ALWAYS_FILED, round(_SHARE_FILED * len(sentences))))
    filed = {sentence.number for sentence in best_first[:room]}
    for sentence in sentences:
        before = sentence.number - 1
        follows = before in filed and homes.get(before) is homes.get(sentence.number)
        if sentence.leans_back and not follows and len(sentences) > BRIEF:
            filed.discard(sentence.number)
    return [s for s in sentences if s.number in filed], [s for s in sentences if s in key]


def _scores(sentences: list[Sentence], homes: dict[int, Subject], title: str) -> dict[int, float]:
    """High for a sentence that stands alone, comes early and uses the text's recurring words."""
    words = {sentence.number: content_words(sentence.text) for sentence in sentences}
    frequency = Counter(word for own in words.values() for word in own)
    frequency.update([*content_words(title)] * 3)
    scores, section = {}, None
    for index, sentence in enumerate(sentences):
        own, home = words[sentence.number], homes.get(sentence.number)
        central = sum(math.log(frequency[word]) for word in sorted(own)) / (len(own) + 3)
        scores[sentence.number] = (
            central
            + 2 / (1 + index)
            + 0.5 * (sentence.section != section)
            + 0.5 * bool(_WEIGHTY.search(sentence.text))
            + 0.5 * bool(SENTENCE_END.search(sentence.text))
            + (0.5 + (role_of(home, sentence) is Role.DEFINED) if home else 0)
            - sentence.leans_back
            - 0.5 * sentence.needs_its_document
            - sentence.text.isupper()
            - len(sentence.text) / 600
        )
        section = sentence.section
    return scores
