"""Measure the quality of search and `ask`, and time search beside okf-parser's.

    WIKIGATE_OUTSIDE_DATA=DIR python benchmarks/reading.py ranking [--embeddings local]
    WIKIGATE_OUTSIDE_DATA=DIR python benchmarks/reading.py answers [--model NAME --sample 12]
    WIKIGATE_OUTSIDE_DATA=DIR python benchmarks/reading.py peer --okf-parser PATH

Settings were tuned on the even-numbered questions. The odd ones are held out, and are the default.
"""

import argparse
import json
import lzma
import os
import random
import re
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from wikigate.reading.answering.ask import ask
from wikigate.reading.opening.library import open_wiki
from wikigate.reading.searching.search import best_pages

DATA = Path(os.environ.get("WIKIGATE_OUTSIDE_DATA", ""))
Pages = dict[str, tuple[str, str]]


def xquad(language: str) -> tuple[Pages, list[tuple[str, str, str]]]:
    """A page per paragraph; each question with its page and its answer."""
    pages, questions = {}, []
    with lzma.open(DATA / f"xquad.{language}.json.xz") as file:
        for number, article in enumerate(json.load(file)["data"]):
            for place, paragraph in enumerate(article["paragraphs"]):
                path = f"{number}/{place}.md"
                pages[path] = article["title"].replace("_", " "), paragraph["context"]
                questions += [
                    (qa["question"], path, qa["answers"][0]["text"]) for qa in paragraph["qas"]
                ]
    return pages, questions


def wice() -> tuple[Pages, list[tuple[str, str, str]]]:
    """Long queries: a Wikipedia sentence must find the passage of a web page that supports it."""
    pages, questions = {}, []
    with lzma.open(DATA / "wice-dev.jsonl.xz") as file:
        for number, record in enumerate(map(json.loads, file)):
            lines = record["evidence"]
            for start in range(0, len(lines), 10):
                pages[f"{number}/{start // 10}.md"] = "", "\n".join(lines[start : start + 10])
            if supporting := [int(n) // 10 for n in (record["supporting_sentences"] or [[]])[0]]:
                questions.append(
                    (record["claim"], f"{number}/{statistics.mode(supporting)}.md", "")
                )
    return pages, questions


def written(pages: Pages, folder: Path) -> Path:
    for path, (title, text) in pages.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        front = f"---\ntype: Concept\ntitle: {json.dumps(title or '-')}\n---\n\n"
        (folder / path).write_text(f"{front}{text}\n")
    return folder


def plain_fts5(pages: Pages) -> Callable[[str], list[str]]:
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE t USING fts5(path UNINDEXED, a, b, tokenize = porter)")
    database.executemany("INSERT INTO t VALUES (?, ?, ?)", [(p, *v) for p, v in pages.items()])

    def search(query: str) -> list[str]:
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        rows = database.execute("SELECT path FROM t(?) ORDER BY rank LIMIT 10", [match])
        return [path for (path,) in rows]

    return search


def ranking(options: argparse.Namespace, scratch: Path) -> None:
    sets = {"XQuAD en": xquad("en"), "XQuAD zh": xquad("zh"), "WiCE": wice()}
    for name, (pages, questions) in sets.items():
        wiki, questions = open_wiki(written(pages, scratch / name)), questions[options.part]

        def ours(embeddings: str | None, wiki=wiki) -> Callable[[str], list[str]]:
            return lambda q: [r.path for _, r in best_pages([wiki], q, 10, None, embeddings)[1]]

        methods = {"plain FTS5": plain_fts5(pages), "wikigate": ours(None)}
        if options.embeddings and name != "WiCE":
            methods["hybrid"] = ours(options.embeddings)
        for method, search in methods.items():
            found = [(search(question), path) for question, path, _ in questions]
            ranks = [1 / (paths.index(path) + 1) if path in paths else 0 for paths, path in found]
            print(
                f"{name} ({len(pages)} pages, {len(ranks)} queries) {method}: "
                f"recall@1 {ranks.count(1) / len(ranks):.3f}, MRR@10 {statistics.mean(ranks):.3f}"
            )


def answers(options: argparse.Namespace, scratch: Path) -> None:
    for language in ("en",) if options.sample else ("en", "zh"):
        pages, questions = xquad(language)
        kept = {path: page for path, page in pages.items() if int(path.split("/")[0]) % 2 == 0}
        wiki = open_wiki(written(kept, scratch / language))
        figures = []
        for is_covered in (True, False):
            asked = [one for one in questions[options.part] if (one[1] in kept) == is_covered]
            asked = random.Random(0).sample(asked, options.sample // 2 or len(asked))
            given = [(ask(wiki, q, options.model, log=False), gold) for q, _, gold in asked]
            found = sum(answer.found for answer, _ in given)
            right = sum(a.found and gold.lower() in a.answer.lower() for a, gold in given)
            length = statistics.mean([len(a.sentences) for a, _ in given if a.found] or [0])
            figures.append(
                f"{len(asked)} covered: answered {found / len(asked):.3f}, holds the answer "
                f"{right / len(asked):.3f}, in {length:.1f} sentences"
                if is_covered
                else f"{len(asked)} withheld: declined {1 - found / len(asked):.3f}"
            )
        print(f"XQuAD {language}, {options.model}: {'; '.join(figures)}")


def large_wiki(size: int, folder: Path) -> Path:
    """Pages of about 5 KB, each six of XQuAD's paragraphs."""
    paragraphs, chance = list(xquad("en")[0].values()), random.Random(0)
    pages = {}
    for number in range(size):
        some = chance.sample(paragraphs, 6)
        pages[f"{number // 500}/{number}.md"] = (
            f"{some[0][0]} {number}",
            "\n\n".join(text for _, text in some),
        )
    return written(pages, folder)


def command_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def against_okf_parser(options: argparse.Namespace, scratch: Path) -> None:
    folder, query = large_wiki(5000, scratch / "5000"), options.query
    ours = Path(sys.executable).with_name("wikigate"), "search", query, "--wiki", folder
    theirs = options.okf_parser, "search", folder, query
    runs = [(command_seconds(*ours), command_seconds(*theirs)) for _ in range(12)][1:]
    medians = [statistics.median(way) for way in zip(*runs, strict=True)]
    print(
        f"5000 pages, warm search: {medians[0] / medians[1]:.3f} of okf-parser's CPU time", medians
    )


def main() -> None:
    jobs = {"ranking": ranking, "answers": answers, "peer": against_okf_parser}
    parts = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2), "all": slice(None)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--part", choices=parts, default="held-out")
    parser.add_argument("--model", default="offline")
    parser.add_argument("--sample", type=int, default=0, help="ask only this many questions")
    parser.add_argument("--embeddings")
    parser.add_argument("--okf-parser", default="okf-parser")
    parser.add_argument("--query", default="steam engine boiler", help="for `peer`")
    options = parser.parse_args()
    options.part = parts[options.part]
    if not (DATA / "xquad.en.json.xz").is_file():
        sys.exit("Skipped: set WIKIGATE_OUTSIDE_DATA to the folder that holds XQuAD and WiCE.")
    with tempfile.TemporaryDirectory() as scratch:
        if not options.embeddings:
            os.environ["XDG_CACHE_HOME"] = scratch
        os.environ["WIKIGATE_QUESTION_LOG"] = "off"
        # Commands run from bytecode, as they do once installed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = f"{scratch}/bytecode"
        jobs[options.job](options, Path(scratch))


if __name__ == "__main__":
    main()
