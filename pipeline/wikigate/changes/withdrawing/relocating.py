"""Where the lines of a source are after it has been corrected."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from wikigate.changes.leaning import leans_back
from wikigate.checks.claims import check_claim
from wikigate.sources.evidence import Evidence
from wikigate.wiki.claims import PageClaim, prefix_length

# The lines that a claim cites from now on, given those it cited; none withdraws the citation.
Relocation = Callable[[PageClaim, tuple[int, ...]], tuple[int, ...]]


def _places(evidence: Evidence) -> list[dict[tuple[str, ...], list[int]]]:
    """Line numbers by text alone, by text and heading, and by those and the line before."""
    places: list[dict[tuple[str, ...], list[int]]] = [defaultdict(list) for _ in range(3)]
    heading = previous = ""
    for number in evidence.citable():
        text = evidence.lines[number - 1]
        for depth, found in enumerate(places, 1):
            found[(text, heading, previous)[:depth]].append(number)
        heading, previous = text if text.startswith("#") else heading, text
    return places


def surviving_lines(old: Evidence, new: Evidence) -> dict[int, int]:
    """The new number of each old line that is still there.

    "It has 3 cranes." may stand under two headings, so equal lines are told apart by what is
    above them, and count as gone if that does not settle which is which.
    """
    moved: dict[int, int] = {}
    for before, after in reversed(list(zip(_places(old), _places(new), strict=True))):
        for key, numbers in before.items():
            found = after.get(key, [])
            if len(numbers) == len(found) or (found and len(numbers) == 1):
                for number, place in zip(numbers, found, strict=False):
                    moved.setdefault(number, place)
    return moved


def leaning_lines(evidence: Evidence) -> dict[int, int]:
    """Each line that needs the one before it, with that one's number, from the top down."""
    return {
        number: before
        for before, number in pairwise([0, *evidence.citable()])
        if leans_back((text := evidence.text(number))[prefix_length(text) :])
    }


def standing_lines(old: Evidence, new: Evidence) -> dict[int, int]:
    """The surviving lines that also mean what they did: "It is red." follows what it followed."""
    moved, leant_on = {0: 0} | surviving_lines(old, new), leaning_lines(new)
    for number, before in leaning_lines(old).items():
        if number in moved and moved.get(before) != leant_on[moved[number]]:
            del moved[number]
    del moved[0]
    return moved


def following(old: Evidence, new: Evidence) -> Relocation:
    moved = standing_lines(old, new)

    def relocate(claim: PageClaim, lines: tuple[int, ...]) -> tuple[int, ...]:
        cited = [number for number in lines if old.is_citable(number)]
        left = tuple(sorted({moved[number] for number in cited if number in moved}))
        status = check_claim(claim.text, new.lines, left).status
        if not all(number in moved for number in cited):
            return left if status == "supported" else ()
        # The lines stand, but the name that their "it" stood for may not.
        was_sound = check_claim(claim.text, old.lines, cited).status != "unsupported"
        return () if status == "unsupported" and was_sound else left

    return relocate
