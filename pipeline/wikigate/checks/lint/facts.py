"""Reads a file once, for its own problems and for what the rules across files need of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wikigate.checks.lint import citations, content, fields
from wikigate.checks.lint.citations import Doubt
from wikigate.checks.lint.context import Context
from wikigate.checks.lint.pointers import Pointer, attributions, pointers_of
from wikigate.checks.lint.reserved import reserved_problems
from wikigate.checks.lint.rules import Problem
from wikigate.wiki import references
from wikigate.wiki.claims import PageClaim
from wikigate.wiki.listings.indexes import described_entries
from wikigate.wiki.page import Page
from wikigate.wiki.targets import names_of

_ORIGIN_FIELDS = frozenset({"sources", "source", "resource", "url", "provenance", "verified"})
_ORIGIN_MARKS = ("://", "[^", "^[", "# Citations", "# Sources", "# References")
_SUMMARY_TYPE = re.compile(r"(?:source|summary|source.summary)$", re.IGNORECASE)
_SENTENCE = re.compile(r"^[^\W\d_].{20,}[.。]\s*$", re.MULTILINE)
_SEARCHED_AT_ONCE = 200
_UNREADABLE = (
    "this file was not read. Check its permissions. "
    "A symbolic link must lead to another page or evidence file of the wiki."
)


class Facts(NamedTuple):
    """Plain values only, so that they can be cached. They depend on the file and its `evidence`."""

    problems: list[Problem]
    pointers: list[Pointer]
    evidence: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    # Each claim's row and first evidence file, and the row of each other line with a footnote.
    claim_rows: tuple[int, ...] = ()
    claim_evidence: tuple[str, ...] = ()
    footnoted_rows: tuple[int, ...] = ()
    attributions: tuple[tuple[int, list[Pointer]], ...] = ()
    # The keys of the title and of each alias.
    names: tuple[str, ...] = ()
    description: str = ""
    # "" without one; the root index gives its OKF version here.
    type: str = ""
    # Its names may repeat another page's: a source's summary, or a retired page.
    may_share_names: bool = False
    # Written by a tool, checked by no person, and about no outside resource.
    is_derived: bool = False
    # None where it has nothing that needs one.
    names_origin: bool | None = None
    stale_after: tuple[int, float] | None = None
    # Of an index: each entry's row, path and description.
    entries: tuple[tuple[int, str, str], ...] = ()
    # Of an evidence file: the version of the source that it was made from.
    source_blob: str = ""


def inspect_all(paths: list[str], wiki: Context) -> dict[str, Facts]:
    found: dict[str, Facts] = {}
    claims: dict[str, list[tuple[str, PageClaim]]] = defaultdict(list)
    for start in range(0, len(paths), _SEARCHED_AT_ONCE):
        for path, facts, made in _inspect_files(paths[start : start + _SEARCHED_AT_ONCE], wiki):
            found[path] = facts
            for claim in made:
                claims[claim.citations[0].evidence].append((path, claim))
    # Source by source, since what the rules look up in one is costly to work out and to keep.
    doubts = defaultdict(list)
    for citing in claims.values():
        reader = Context(wiki.snapshot, wiki.layout, wiki.policy)
        for path, claim in citing:
            if doubt := citations.doubt_about(claim, claim.citations, reader):
                doubts[path].append(doubt)
    return found | {path: found[path]._replace(doubts=tuple(own)) for path, own in doubts.items()}


def _inspect_files(paths: list[str], wiki: Context) -> Iterator[tuple[str, Facts, list[PageClaim]]]:
    files = {path: wiki.snapshot.read(path) for path in paths}
    is_suspect = content.may_hold_secrets(b"\n".join(filter(None, files.values())))
    evidence = f"{wiki.layout.evidence_folder}/"
    for path, data in files.items():
        text, claims = (data or b"").decode("utf-8", "surrogateescape"), []
        if data is None:
            facts = Facts([("unreadable", 0, _UNREADABLE)], [])
        elif path.startswith(evidence):
            facts = Facts([], [], source_blob=text.partition("\n")[0].strip()[-40:])
        else:
            page = Page(path, text, wiki.layout)
            facts = _inspect(page, wiki)
            claims = page.claims if facts.claim_rows else []
        if is_suspect:
            facts.problems.extend(content.secret_problems(text))
        yield path, facts, claims


def _inspect(page: Page, wiki: Context) -> Facts:
    pointers = pointers_of(page, wiki.policy.relations if wiki.policy else ())
    problems = [*content.encoding_problems(page), *content.contradiction_problems(page)]
    for row, label in references.undefined_references(page) if "][" in page.text else ():
        message = f"the link [{label}] has no definition. Add a line `[{label}]: target`."
        problems.append(("undefined-reference", row, message))
    if page.path.rpartition("/")[2] not in ("index.md", "log.md"):
        return _page_facts(page, wiki, problems, pointers)
    problems += reserved_problems(page)
    entries = tuple(described_entries(page)) if page.path.endswith("index.md") else ()
    return Facts(problems, pointers, type=page.field("okf_version"), entries=entries)


def _page_facts(
    page: Page, wiki: Context, problems: list[Problem], pointers: list[Pointer]
) -> Facts:
    policy, keys, claims = wiki.policy, page.fields, page.claims
    problems += fields.frontmatter_problems(page, policy)
    problems += fields.length_problems(page, policy)
    marks = references.footnote_marks(page) if "^" in page.text else []
    if marks:
        problems += citations.footnote_problems(page, marks)
    author = _actors(page, "generated")[:1]
    if claims or (author and author[0].startswith("wikigate/")):
        problems += citations.uncited_problems(page)
    if claims:
        problems += citations.misattributions(page)
        # The claim rules answer for these, and most links of a cited wiki are of this kind.
        rows, is_evidence = {claim.row for claim in claims}, page.layout.is_evidence
        pointers = [p for p in pointers if not (p[0] in rows and is_evidence(p[2]))]
    page_type = page.field("type")
    kind = policy.types.get(page_type.casefold()) if policy else None
    is_summary = kind[1] == "summary" if kind else bool(_SUMMARY_TYPE.match(page_type))
    is_summary = is_summary or _is_about_a_source(page)
    people = (actor.startswith("human:") for actor in author + _actors(page, "verified"))
    expires = fields.instant(str(keys["stale_after"])) if "stale_after" in keys else None
    is_retired = keys.get("status") == "deprecated"
    return Facts(
        problems,
        pointers,
        tuple({cited.evidence for claim in claims for cited in claim.citations}),
        (),
        tuple([claim.row for claim in claims]),
        tuple([claim.citations[0].evidence for claim in claims]),
        tuple({row for row, _ in marks}.difference(c.row for c in claims)) if marks else (),
        tuple(attributions(page, marks, pointers)) if marks or "sources" in keys else (),
        names_of(page),
        page.field("description"),
        # A page whose frontmatter is broken was meant to have one.
        page_type or ("?" if page.frontmatter_mistake else ""),
        is_summary or is_retired,
        bool(author) and "resource" not in keys and not any(people),
        is_summary or _names_origin(page),
        None if expires is None or is_retired else (fields.row_of(page, "stale_after"), expires),
    )


def _actors(page: Page, key: str) -> list[str]:
    if key not in page.fields:
        return []
    return [str(entry.get("by")) for entry in page.values(key) if isinstance(entry, dict)]


def _is_about_a_source(page: Page) -> bool:
    resource = page.fields.get("resource")
    path = page.layout.resolve(page.path, resource) if isinstance(resource, str) else None
    return bool(path and page.layout.is_source(path))


def _names_origin(page: Page) -> bool | None:
    if not _ORIGIN_FIELDS.isdisjoint(page.fields) or any(m in page.text for m in _ORIGIN_MARKS):
        return True
    return False if _SENTENCE.search(page.body) else None
