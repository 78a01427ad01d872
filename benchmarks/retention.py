"""How many of XQuAD's answers a wiki holds once it has ingested the articles.

    WIKIGATE_OUTSIDE_DATA=DIR python -m benchmarks.retention [--model NAME] [--articles N]

Each article is ingested and merged in turn. An answer counts if it is in a claim that was written
from its own article, and counts as "in place" if that claim cites the answer's own sentence.
"""

import argparse
import re
import shutil
from pathlib import Path

from benchmarks.scratch import new_wiki, xquad
from tests.support.team import Team


def plain(text: str) -> str:
    return "".join(text.casefold().split())


def holds(text: str, answer: str) -> bool:
    """As whole words, where the script has them."""
    words = r"\s*".join(map(re.escape, answer.casefold().split()))
    return re.search(rf"(?<![a-z\d]){words}(?![a-z\d])", text.casefold()) is not None


def ingest(team: Team, article: dict, model: str) -> list[dict]:
    """The claims that were written; none if the source failed."""
    title = article["title"].replace("_", " ")
    paragraphs = (paragraph["context"] for paragraph in article["paragraphs"])
    name = re.sub(r"\W+", "-", title)
    team.commit({f"raw/{name}.md": "\n\n".join([f"# {title}", *paragraphs])})
    result = team.json("ingest", "--model", model, code=None)
    for failure in result["failures"]:
        print(failure["message"])
    for change in result["changes"]:
        team.run("merge", change["branch"])
    pages = (page for change in result["changes"] for page in change["pages"])
    return [claim for page in pages for claim in page["claims"]]


def is_in_place(claim: dict, context: str, answer: dict) -> bool:
    start, text = len(plain(context[: answer["answer_start"]])), plain(context)
    spans = (
        (text.find(quote), len(quote)) for quote in (plain(q["text"]) for q in claim["quotes"])
    )
    return any(at >= 0 and at <= start < at + length for at, length in spans)


def measure(language: str, options: argparse.Namespace) -> None:
    articles = xquad(language)[: options.articles]
    questions = found = in_place = source_size = claim_size = 0
    with new_wiki() as team:
        team.set_contract(language={"en": "English", "zh": "Chinese"}[language])
        for article in articles:
            claims = ingest(team, article, options.model)
            claim_size += sum(len(claim["text"]) for claim in claims)
            for paragraph in article["paragraphs"]:
                context = paragraph["context"]
                source_size += len(context)
                for answer in (question["answers"][0] for question in paragraph["qas"]):
                    holding = [claim for claim in claims if holds(claim["text"], answer["text"])]
                    questions += 1
                    found += bool(holding)
                    in_place += any(is_in_place(claim, context, answer) for claim in holding)
        pages = [p for p in team.pages() if Path(p).name not in ("index.md", "log.md")]
        size = sum(len(team.read(path)) for path in pages)
        if options.keep:
            shutil.copytree(team.root / "wiki", options.keep / language, dirs_exist_ok=True)
    print(
        f"{language}, {len(articles)} articles, {questions:,} answers: {found / questions:.1%} "
        f"found, {in_place / questions:.1%} in place; {len(pages)} pages; claims are "
        f"{claim_size / source_size:.0%} of the sources' length, and the pages' Markdown "
        f"{size / source_size:.0%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="offline")
    parser.add_argument("--articles", type=int, help="only the first so many")
    parser.add_argument("--languages", nargs="+", choices=["en", "zh"], default=["en", "zh"])
    parser.add_argument("--keep", type=Path, help="a folder to copy the wikis into")
    options = parser.parse_args()
    for language in options.languages:
        measure(language, options)


if __name__ == "__main__":
    main()
