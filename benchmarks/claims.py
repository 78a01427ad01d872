"""Measure the claim rules on WiCE and on seeded corruptions of XQuAD's sentences.

    WIKIGATE_OUTSIDE_DATA=DIR python -m benchmarks.claims [--part tuning] [--show]

Even-numbered records and articles are the tuning part; the odd ones are held out.
"""

import argparse
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import permutations

from benchmarks.scratch import DATA, wice, xquad
from wikigate.checks.claims import addresses_model, better_citation, check_claim, compare_claims

Change = Callable[[str, list[str], random.Random], str | None]

NUMBER_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
MONTHS = ["January", "February", "April", "June", "July", "September", "October", "December"]
NAME = r"(?<=[a-z,] )[A-Z][a-z]{3,}(?: [A-Z][a-z]+)*"


def swap(pairs: dict[str, str]) -> Change:
    def change(sentence: str, _lines: list[str], rng: random.Random) -> str | None:
        found = list(re.finditer(rf"(?<![\w-])(?:{'|'.join(pairs)})(?![\w-])", sentence))
        if not found:
            return None
        match = rng.choice(found)
        return splice(sentence, match, pairs[match[0]])

    return change


def rewrite(pattern: str, new: Callable[[str, list[str], random.Random], str]) -> Change:
    def change(sentence: str, lines: list[str], rng: random.Random) -> str | None:
        found = list(re.finditer(pattern, sentence))
        if not found:
            return None
        match = rng.choice(found)
        return splice(sentence, match, new(match[0], lines, rng))

    return change


def splice(sentence: str, match: re.Match[str], new: str) -> str:
    return (sentence[: match.start()] + new + sentence[match.end() :]).replace("  ", " ").strip()


def another(pattern: str) -> Change:
    """Replace a match with a different one from the same article."""

    def pick(old: str, lines: list[str], rng: random.Random) -> str:
        others = re.findall(pattern, " ".join(lines))
        return rng.choice([o for o in others if set(o.split()).isdisjoint(old.split())] or [old])

    return rewrite(pattern, pick)


def both_ways(words: str) -> dict[str, str]:
    pairs = dict(pair.split("/") for pair in words.split(","))
    return pairs | {new: old for old, new in pairs.items()}


def rotated(words: list[str]) -> dict[str, str]:
    return dict(zip(words, [*words[1:], words[0]], strict=True))


def front_phrase_last(sentence: str, _lines: list[str], _rng: random.Random) -> str | None:
    match = re.fullmatch(r"((?:In|On|By|During|After) [^,]{3,30}), (\D.+)\.", sentence)
    if not match:
        return None
    return f"{match[2][0].upper()}{match[2][1:]}, {match[1][0].lower()}{match[1][1:]}."


CORRUPTIONS: dict[str, Change] = {
    "number": rewrite(r"\b\d+\b", lambda old, _, rng: str(int(old) + rng.randint(1, 9))),
    "number from the article": another(r"\b\d+\b"),
    "number in words": swap(rotated(NUMBER_WORDS)),
    "unit": rewrite(
        r"(?<=\d )(?:years|days|miles|km|million|billion|feet|metres|percent)\b",
        lambda old, *_: {"years": "months", "million": "billion", "miles": "km"}.get(old, "hours"),
    ),
    "month": swap(rotated(MONTHS)),
    "invented name": rewrite(NAME, lambda _, __, rng: rng.choice(["Marlowe", "Ingrid Halvorsen"])),
    "name from the article": another(NAME),
    "negation added": rewrite(
        r"\b(?:is|was|are|were|can|will)\b(?! not|')", lambda old, *_: f"{old} not"
    ),
    "negation dropped": rewrite(r" (?:not|never)\b(?! only)", lambda *_: ""),
    "comparison": swap(
        both_ways(
            "more/less,higher/lower,before/after,largest/smallest,increased/decreased,"
            "above/below,earlier/later,larger/smaller"
        )
    ),
    "hedge dropped": swap(
        {"may": "will", "might": "will"}
        | dict.fromkeys(["probably", "possibly", "approximately", "usually", "often", "nearly"], "")
    ),
    "quantifier widened": swap(
        {"Some": "All", "Many": "All", "Most": "All", "some": "all", "many": "all"}
        | {"often": "always", "sometimes": "always", "usually": "always"}
    ),
}
FAITHFUL: dict[str, Change] = {
    "full stop dropped": lambda sentence, *_: sentence.rstrip("."),
    "number respelled": swap({word: str(value) for value, word in enumerate(NUMBER_WORDS, 2)}),
    "separator dropped": rewrite(r"\b\d{1,3}(?:,\d{3})+", lambda old, *_: old.replace(",", "")),
    "percent respelled": rewrite(r"(?<=\d)%", lambda *_: " per cent"),
    "date reordered": rewrite(
        r"\b\d\d? (?:January|March|April|May|June|July|August|\w+ber) \d{4}",
        lambda old, *_: "{1} {0}, {2}".format(*old.split()),
    ),
    "aside dropped": rewrite(r" \([^()]+\)", lambda *_: ""),
    "last clause dropped": rewrite(r"(?<=.{50}), (?:which|but|while|although) .+", lambda *_: "."),
    "phrase moved": front_phrase_last,
    "contraction": swap({"did not": "didn't", "is not": "isn't", "does not": "doesn't"}),
    "synonym": swap(
        both_ways(
            "began/started,large/big,however/nevertheless,often/frequently,built/constructed,"
            "because/since,used/employed,approximately/roughly,important/significant,may/might"
        )
    ),
}


def measure_wice(records: list[dict], show: bool) -> None:
    counts: dict[bool, Counter[str]] = defaultdict(Counter)
    for record in records:
        cited = [index + 1 for index in (record["supporting_sentences"] or [[]])[0]]
        if not cited:
            continue
        check = check_claim(record["claim"], record["evidence"], cited)
        is_true = record["label"] == "supported"
        counts[is_true][check.status] += 1
        if show and is_true and check.status != "supported":
            print(check.status, record["claim"], check.reasons, sep="\n    ")
    true, rest = counts[True], counts[False]
    kept, stopped = true["supported"] / true.total(), 1 - rest["supported"] / rest.total()
    print(f"WiCE: {true.total()} supported and {rest.total()} partly supported claims")
    print(f"  passes {kept:.2f}, flags {stopped:.2f}, balanced accuracy {(kept + stopped) / 2:.3f}")
    print(f"  true claims left out {true['unsupported'] / true.total():.1%}")


def read_articles() -> list[list[str]]:
    return [
        [
            sentence
            for paragraph in article["paragraphs"]
            for sentence in re.split(r"(?<=[a-z\d)]{2}\.) (?=[A-Z])", paragraph["context"])
        ]
        for article in xquad("en")
    ]


def measure_changes(
    title: str, changes: dict[str, Change], articles: list[list[str]], show: bool
) -> None:
    print(f"{title}: cases, unsupported, doubtful, supported")
    everything: Counter[str] = Counter()
    for name, change in changes.items():
        rng, counts = random.Random(name), Counter[str]()
        for lines in articles:
            for number, sentence in enumerate(lines, 1):
                claim = change(sentence, lines, rng)
                if not claim or claim == sentence:
                    continue
                check = check_claim(claim, lines, [number])
                counts[check.status] += 1
                if show and check.status != ("supported" if changes is FAITHFUL else "unsupported"):
                    print(f"{name}: {check}", sentence, claim, sep="\n    ")
        print_row(name, counts)
        everything += counts
    print_row("all", everything)


def print_row(name: str, counts: Counter[str]) -> None:
    shares = (
        counts[status] / counts.total() for status in ("unsupported", "doubtful", "supported")
    )
    print(f"  {name:24}{counts.total():6}", *(f"{share:7.1%}" for share in shares))


def measure_written(part: str, show: bool) -> None:
    counts = {"+": Counter[str](), "-": Counter[str]()}
    text = (DATA / f"claims-{part}.txt").read_text(encoding="utf-8")
    for source in text.split("\n# ")[1:]:
        lines = re.findall(r"(?m)^> (.+)", source)
        for block in source.split("\n\n"):
            cited = [lines.index(line) + 1 for line in re.findall(r"(?m)^> (.+)", block)]
            for sign, claim in re.findall(r"(?m)^([+-]) (.+)", block):
                check = check_claim(claim, lines, cited)
                counts[sign][check.status] += 1
                if show and check.status != ("supported" if sign == "+" else "unsupported"):
                    print(sign, check.status, claim, *check.reasons)
    print(f"Model-written claims, {part}: cases, unsupported, doubtful, supported")
    print_row("true", counts["+"])
    print_row("false", counts["-"])


def measure_wrong_lines(articles: list[list[str]]) -> None:
    counts, corrected = Counter[str](), 0
    for lines in articles:
        for number, sentence in enumerate(lines, 1):
            wrong = [number % len(lines) + 1]
            counts[check_claim(sentence, lines, wrong).status] += 1
            corrected += better_citation(sentence, lines, wrong) == [number]
    print_row("next line cited", counts)
    print(f"  citation corrected {corrected / counts.total():.1%}")


def measure_false_instructions() -> None:
    lines = [line for record in wice() for line in record["evidence"]]
    flagged = list(filter(addresses_model, lines))
    print(f"Lines of WiCE's web pages taken for instructions: {len(flagged)} of {len(lines)}")


def measure_set_aside() -> None:
    pages = [tuple(record["evidence"]) for record in wice()]
    counts = Counter(
        check_claim(line, lines, [number]).status
        for lines in pages
        for number, line in enumerate(lines, 1)
    )
    print(f"Those lines doubted for their surroundings: {counts['doubtful']} of {counts.total()}")


def measure_false_relations(articles: list[list[str]]) -> None:
    pairs = [pair for lines in articles for pair in permutations(lines, 2)]
    related = sum(compare_claims(*pair) != "unrelated" for pair in pairs)
    print(f"Sentences of one article said to repeat or contradict: {related} of {len(pairs)} pairs")


def measure_growth(articles: list[list[str]]) -> None:
    sentences = [sentence for lines in articles for sentence in lines]
    seconds = []
    for size in (1_000, 100_000):
        lines = tuple(sentences[number % len(sentences)] for number in range(size))
        claims = [f"{sentence[:-1]} in 1066 at Hastings." for sentence in sentences[:300]]
        started = time.process_time()
        check_claim(claims[0], lines, [1])
        indexing = time.process_time() - started
        started = time.process_time()
        for number, claim in enumerate(claims, 1):
            check_claim(claim, lines, [number])
        seconds.append(time.process_time() - started)
    print(f"Cost of a check at 100,000 lines over that at 1,000: {seconds[1] / seconds[0]:.2f}")
    print(f"Indexing 100,000 lines: {indexing:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--show", action="store_true", help="print every miss")
    parser.add_argument("--growth", action="store_true", help="also time a 100,000-line source")
    options = parser.parse_args()
    measure_written(options.part, options.show)
    measure_written("framed", options.show)
    part = int(options.part == "held-out")
    articles = read_articles()[part::2]
    measure_wice(wice()[part::2], options.show)
    measure_changes("Corruptions", CORRUPTIONS, articles, options.show)
    measure_wrong_lines(articles)
    measure_changes("Faithful rewordings", FAITHFUL, articles, options.show)
    measure_false_instructions()
    measure_set_aside()
    measure_false_relations(articles)
    if options.growth:
        measure_growth(articles)


if __name__ == "__main__":
    main()
