"""A claim that states what its source only holds in a frame or a setting."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from wikigate.checks.claims import lexicon
from wikigate.checks.claims.framing import cues
from wikigate.checks.claims.framing.frames import Frame, find_frames
from wikigate.checks.claims.framing.surroundings import find_settings
from wikigate.checks.claims.reading import Reading, Term, read
from wikigate.checks.claims.rules.negations import negations
from wikigate.checks.claims.source import Source
from wikigate.checks.claims.verdict import ClaimCheck, doubt, reject
from wikigate.checks.claims.words import WORD, content_words, is_unspaced
from wikigate.phrases import clipped

# Shares of the terms of a claim or a clause.
_PART = 0.5
_MOST = 0.75
_MOST_FRAMES = 40
_LONGEST_QUOTE = 120


def check_frames(claim: Reading, cited: Reading) -> Iterator[ClaimCheck]:
    if claim.text.rstrip().endswith("?") or not _may_drop_frame(claim, cited):
        return
    for frame in islice(find_frames(cited.text), _MOST_FRAMES):
        clause = read(frame.clause)
        if not _is_taken_from(frame, claim, cited) or _keeps_frame(claim, clause, frame):
            continue
        words = clipped(" ".join(frame.words.split()).strip(" ,.;-–—()"), _LONGEST_QUOTE)
        reason = f'The cited lines say "{words}", which the claim drops'
        is_whole = _share(_keys(clause), _keys(claim)) >= _MOST
        yield reject(reason) if frame.stand == "denies" and is_whole else doubt(reason)


def check_settings(text: str, numbers: Sequence[int], source: Source) -> Iterator[ClaimCheck]:
    """Only ever a doubt, since evidence does not show exactly where a list or section ends."""
    for number in numbers:
        for setting in find_settings(number, source):
            line, words = source.text(number), content_words(text)
            others = content_words(" ".join(source.text(at) for at in numbers if at != number))
            is_needed = len(numbers) == 1 or words & content_words(line) - others
            if is_needed and not _keeps_setting(text, line, setting.words):
                quoted = clipped(setting.words, _LONGEST_QUOTE)
                yield doubt(
                    f'Line {number} is {setting.relation} "{quoted}", which the claim drops'
                )


def _may_drop_frame(claim: Reading, cited: Reading) -> bool:
    """Spares most claims the search for frames."""
    dropped = Counter(cited.text.split()) - Counter(claim.text.split())
    return "?" in cited.text or cues.pattern(cues.FRAMING).search(" ".join(dropped)) is not None


def _key(term: Term) -> str:
    return str(term.figures[0].values) if term.figures else term.key


def _keys(reading: Reading) -> set[str]:
    return set(map(_key, reading.terms))


def _share(keys: set[str], others: set[str]) -> float:
    return len(lexicon.held_by(keys, others)) / len(keys) if keys else 0


def _is_taken_from(frame: Frame, claim: Reading, cited: Reading) -> bool:
    mine, theirs = _keys(claim), _keys(read(frame.clause))
    taken = lexicon.held_by(mine, theirs)
    if not taken or len(taken) < _PART * len(mine):
        return False
    if frame.closeness == "verbatim":
        said, held = (WORD.findall(text.lower()) for text in (claim.text, frame.clause))
        return len(said) > 2 and held[: len(said)] == said
    rest = Counter(map(_key, cited.terms)) - Counter(map(_key, read(frame.clause).terms))
    outside = lexicon.held_by(mine, rest)
    if frame.closeness == "alone" and outside - taken:
        return False
    # The passage may also say it outright, and a claim may name a thing that the clause only uses.
    return bool(taken - outside) and len(taken) >= len(outside) and _has_point(claim, frame)


def _has_point(claim: Reading, frame: Frame) -> bool:
    clause = read(frame.clause)
    opens_alike = [term.key for term in claim.terms[:3]] == [term.key for term in clause.terms[:3]]
    return opens_alike or _share(_keys(clause), _keys(claim)) >= _PART


def _keeps_frame(claim: Reading, clause: Reading, frame: Frame) -> bool:
    if cues.stands_in(claim.text) - cues.stands_in(clause.text):
        return True
    if len(negations(claim.small_words)) != len(negations(clause.small_words)):
        # The claim gives the denial in its own words, or keeps that of the frame.
        return frame.stand == "denies" or bool(negations(read(frame.words).small_words))
    new = {*claim.small_words, *(term.text.lower() for term in claim.terms)}
    new -= {*clause.small_words, *(term.text.lower() for term in clause.terms)}
    if frame.stand == "denies":
        return any(lexicon.opposites(key) & _keys(clause) for key in _keys(claim) - _keys(clause))
    return not new.isdisjoint(lexicon.HEDGES | lexicon.HEDGING_VERBS | {"when", "should", "would"})


def _keeps_setting(text: str, line: str, setting: str) -> bool:
    claim, cited = read(text), read(line)
    if len(negations(claim.small_words)) > len(negations(cited.small_words)):
        return True
    added = [term.text for term in claim.terms if term.key not in cited.places]
    if any(map(is_unspaced, added)):
        return len(content_words(text) & content_words(setting) - content_words(line)) > 0
    stands = cues.stands_in(text)
    return bool(stands & cues.stands_in(setting) or stands - cues.stands_in(line)) or any(
        lexicon.is_negative(word) or cues.has(cues.PAST, word) for word in added
    )
