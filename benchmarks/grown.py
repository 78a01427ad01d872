"""A wiki of any size, as years of ingests would leave it.

Each source has its evidence, a summary page, a record, a log entry and a commit of its own. The
other pages hold ten cited claims each, which link to other pages. Only the pages, the indexes and
the log all arrive in the last commit, to keep the building quick. For every ten records there is
also a source that was rejected long ago.
"""

import json
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate, chain
from pathlib import Path

from tests.support.team import Team
from wikigate.changes.record import Record
from wikigate.forges.git import Repository
from wikigate.forges.state import Event, Span, State
from wikigate.sources.evidence import Evidence, blob_id
from wikigate.sources.extract import extract
from wikigate.wiki.claims import quote_hash

CLAIMS_A_PAGE = 10
QUESTIONS = 50
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
_ON_MAIN = "from refs/heads/main^0\n"
_START = datetime(2020, 1, 1, tzinfo=UTC)


class Vocabulary:
    """Invented words. A few are common and most are rare, as in real text."""

    def __init__(self) -> None:
        self._chance = random.Random(0)
        self._words = [a + b + c for a in _SYLLABLES for b in _SYLLABLES for c in _SYLLABLES]
        self._chance.shuffle(self._words)
        self._weights = list(accumulate(1 / rank for rank in range(1, 40_001)))
        self._common = self._words[: len(self._weights)]

    def names(self, count: int) -> list[str]:
        return [word.title() for word in self._words[: -count - 1 : -1]]

    def words(self, count: int) -> str:
        return " ".join(self._chance.choices(self._common, cum_weights=self._weights, k=count))

    def deed(self, name: str) -> str:
        """A sentence but for its last word, which is another name."""
        return f"{name} sent {self._chance.randrange(2, 999)} crates of {self.words(8)} to"


class _Source:
    def __init__(self, number: int, subjects: list[str], others: list[str], words: Vocabulary):
        self.name, self.title = f"report-{number}", f"Report {number}"
        self.when = _START + timedelta(hours=10 * number)
        self.path, chance = f"raw/{self.name}.md", random.Random(number)
        self.claims: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
        lines = [f"# {self.title}"]
        for subject in subjects:
            for other in chance.sample(others, CLAIMS_A_PAGE):
                start = words.deed(subject)
                lines.append(f"{start} {other}.")
                self.claims[subject].append((len(lines) + 1, start, other))
        self.text = "\n\n".join(lines) + "\n"
        self.evidence = Evidence((f"@source {self.path} {blob_id(self.text.encode())}", *lines))

    def _page(self, kind: str, title: str, body: list[str], more: str = "") -> str:
        at = f"{self.when:%Y-%m-%dT%H:%M:%SZ}"
        return (
            f"---\ntype: {kind}\ntitle: {title}\ndescription: About {title}.\n{more}"
            f'generated: {{by: wikigate/0.1.0, at: "{at}"}}\nsources:\n'
            f"  - {{id: {self.name}, resource: ../../{self.path}, title: {self.title}}}\n"
            f"---\n\n# {title}\n\n" + "\n".join(body) + f"\n\n[^{self.name}]: {self.title}\n"
        )

    def _cited(self, line: int, start: str, other: str) -> str:
        evidence = f"../.evidence/{self.name}.md.txt#L{line}"
        return f"{start} {_entity(other, '../')}.[^{self.name}] [¶]({evidence})"

    def pages(self) -> Iterator[tuple[str, str]]:
        for subject, claims in self.claims.items():
            body = [self._cited(*claim) for claim in claims]
            yield f"wiki/entities/{subject.lower()}.md", self._page("Entity", subject, body)
        body = [self._cited(*claims[0]) for claims in self.claims.values()][:3]
        body += ["", "## Pages", "", *(f"* {_entity(name, '../')}" for name in self.claims)]
        summary = self._page("Document", self.title, body, f"resource: ../../{self.path}\n")
        yield f"wiki/documents/{self.name}.md", summary

    def files(self, reader: str) -> Iterator[tuple[str, str]]:
        yield self.path, self.text
        yield f"wiki/.evidence/{self.name}.md.txt", self.evidence.serialize()
        record = self._record(reader)
        yield f"wiki/.changes/{record.id}.yaml", record.serialize().decode()

    def _record(self, reader: str) -> Record:
        evidence, at = self.evidence, f"{self.when:%Y-%m-%dT%H:%M:%SZ}"
        pages = [
            {"title": subject, "type": "Entity", "claims": [self._checked(c[0]) for c in claims]}
            for subject, claims in self.claims.items()
        ]
        entry = {
            "path": self.path,
            "blob": evidence.blob,
            "reader": reader,
            "lines": (2, len(evidence.lines)),
            "total_lines": len(evidence.lines),
            "plan": {"source": self.path, "pages": pages},
        }
        return Record(
            format=1,
            id=f"{at[:10]}-{self.name}-{evidence.blob[:8]}",
            workflow="ingest",
            generator="wikigate/0.1.0",
            created=at,
            contract={"version": 1, "hash": "0" * 12},
            model="scripted",
            sources=[entry],
            decisions=[{"by": "Ada", "at": at, "action": "merge"}],
        )

    def _checked(self, line: int) -> dict:
        return {
            "text": self.evidence.text(line),
            "lines": [line],
            "verdict": "supported",
            "quote_hash": quote_hash(self.evidence, [line]),
        }


def _entity(name: str, above: str = "") -> str:
    return f"[{name}]({above}entities/{name.lower()}.md)"


def _listings(sources: list[_Source], names: list[str]) -> Iterator[tuple[str, str]]:
    def index(heading: str, titles: list[str]) -> str:
        entries = (
            f"* [{title}]({title.lower().replace(' ', '-')}.md) - About {title}.\n"
            for title in sorted(titles)
        )
        return f"# {heading}\n\n{''.join(entries)}"

    yield "wiki/entities/index.md", index("Entities", names)
    yield "wiki/documents/index.md", index("Documents", [source.title for source in sources])
    folders = "* [Documents](documents/index.md)\n* [Entities](entities/index.md)\n"
    yield "wiki/index.md", f'---\nokf_version: "0.2"\n---\n\n# Contents\n\n{folders}'
    days = defaultdict(str)
    for source in reversed(sources):
        created = ", ".join(map(_entity, source.claims))
        summary = f"[{source.title}](documents/{source.name}.md)"
        days[f"{source.when:%Y-%m-%d}"] += f"* **Ingest**: {summary}. Created {created}.\n"
    yield "wiki/log.md", "# Log\n" + "".join(f"\n## {day}\n\n{text}" for day, text in days.items())


def question_set(root: Path) -> str:
    """Questions that each expect one page of a grown wiki, in the words of its first claim."""
    pages = sorted((root / "wiki/entities").glob("??????.md"))
    asked = [
        {"question": f"Who sent {goods[1]}?", "pages": page.stem.title()}
        for page in random.Random(0).sample(pages, min(QUESTIONS, len(pages)))
        if (goods := re.search(r"crates of (.*) to", page.read_text(encoding="utf-8")))
    ]
    return json.dumps({"questions": asked})


def _rejection(path: str, text: str) -> Event:
    span = Span(path=path, blob=blob_id(text.encode()), lines=(2, 2), total_lines=2)
    return Event(kind="rejected", change=f"draft-{span.blob[:8]}", sources=[span], by="Ada")


def _commit(files: Iterable[tuple[str, str]], when: datetime, parent: str = "") -> bytes:
    """In the language of `git fast-import`."""
    author = f"Ada <ada@example.com> {when.timestamp():.0f} +0000"
    parts = [f"commit refs/heads/main\ncommitter {author}\ndata 4\nGrow\n{parent}".encode()]
    for path, text in files:
        data = text.encode()
        parts.append(b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(data), data))
    return b"".join(parts)


def _import(root: Path, *commits: Iterable[bytes], depth: int = 50) -> None:
    command = ["git", "-C", root, "fast-import", "--quiet", f"--depth={depth}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as importer:
        importer.stdin.writelines(chain(*commits))
    assert importer.returncode == 0


def grow(root: Path, pages: int, records: int) -> Team:
    """`records` of the pages are summaries. The rest are named by `Vocabulary.names`."""
    team, words = Team.start(root), Vocabulary()
    names = words.names(pages - records)
    sources = [_Source(n, names[n::records], names, words) for n in range(records)]
    reader = extract(sources[0].path, sources[0].text.encode()).reader
    rejected = {f"raw/draft-{n}.md": f"{words.words(30)}.\n" for n in range(records // 10)}
    team.git("config", "gc.auto", "0")
    history = (_commit(source.files(reader), source.when) for source in sources)
    _import(root, [_commit(rejected.items(), _START, _ON_MAIN)], history)
    written = [*(page for source in sources for page in source.pages()), *_listings(sources, names)]
    # git keeps the newest version of a page whole, where the importer would chain unrelated ones.
    _import(root, [_commit(written, sources[-1].when, _ON_MAIN)], depth=0)
    team.git("reset", "-q", "--hard")
    State(Repository(root)).add(*(_rejection(path, text) for path, text in rejected.items()))
    return team
