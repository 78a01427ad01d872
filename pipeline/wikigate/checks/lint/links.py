"""Rules on what a file points at."""

import hashlib
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from wikigate.checks.lint.fields import shown
from wikigate.checks.lint.pointers import Pointer
from wikigate.checks.lint.rules import Problem
from wikigate.checks.lint.survey import Survey
from wikigate.sources.evidence import blob_id
from wikigate.wiki.targets import anchor_name, folded, is_anchor_among

# Browsers and renderers give these a meaning without any heading.
_BUILT_IN_ANCHOR = re.compile(r"top|readme|l\d+(?:-l\d+)?|fn(?:ref)?[-:\d].*|:~:.*|")
_LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize {}\n"


def link_problems(path: str, survey: Survey) -> Iterator[Problem]:
    missing_sources = set()
    for pointer, found in zip(survey.facts(path).pointers, survey.targets(path), strict=True):
        row, kind, target, anchor = pointer
        if not found:
            problem = _dead_end(path, pointer, survey)
            if problem and problem[2] not in missing_sources:
                missing_sources |= {problem[2]} if problem[0] == "source-missing" else set()
                yield problem
        elif len(found) > 1:
            message = f"{shown(target)} could be {found[0]} or {found[1]}. Add its folder."
            yield "ambiguous-wikilink", row, message
        elif kind == "citation":
            if int(anchor) > _line_count(found[0], survey):
                message = f"{found[0]} has no line {anchor}. Correct the citation."
                yield "missing-evidence", row, message
        elif anchor and not _has_anchor(found[0], anchor, kind == "wikilink", survey):
            message = f"{found[0]} has no heading {shown(unquote(anchor))}. Correct the link."
            yield "broken-anchor", row, message


def _dead_end(origin: str, pointer: Pointer, survey: Survey) -> Problem | None:
    row, kind, target, _ = pointer
    layout, snapshot = survey.layout, survey.wiki.snapshot
    if kind == "wikilink":
        return "broken-wikilink", row, f"no page is named {shown(target)}. Write it, or unlink it."
    path = target if kind == "link" else layout.resolve(origin, target) or target
    is_named_source = kind == "citation" or (kind == "field" and layout.is_source(target))
    if is_named_source or (kind == "field" and f"../{target}".startswith(f"{layout.sources}/")):
        # A wiki is often passed on without its sources, and then nothing can be said of them.
        message = f"no source is named {shown(target)}. Restore it, or correct the citation."
        return ("source-missing", row, message) if snapshot.exists(layout.sources) else None
    if path.startswith("..") and not (layout.is_source(path) and snapshot.exists(layout.sources)):
        # Where the folder is absent too, the wiki may have been taken out of its surroundings.
        is_judged = kind == "link" and snapshot.exists(posixpath.dirname(path))
        message = f"{path} is outside the wiki, and does not exist. Correct or remove the link."
        return ("outside-link", row, message) if is_judged else None
    if layout.is_source(path):
        return "source-missing", row, f"{path} is gone. Run `wikigate ingest` to follow it."
    if layout.is_evidence(path):
        return "missing-evidence", row, f"{path} does not exist. Correct or remove the link."
    spelt = survey.finder.spellings.get(folded(path))
    fix = f"Write it as {posixpath.basename(spelt)}." if spelt else "Correct or remove the link."
    return "broken-link", row, f"{path if kind == 'link' else target} does not exist. {fix}"


def _has_anchor(path: str, anchor: str, in_wikilink: bool, survey: Survey) -> bool:
    if _BUILT_IN_ANCHOR.fullmatch(anchor_name(anchor)) or not survey.layout.is_markdown(path):
        return True
    return is_anchor_among(survey.anchors(path), anchor, in_wikilink)


def _line_count(path: str, survey: Survey) -> float:
    def work() -> float:
        data = survey.wiki.snapshot.read(path)
        # In a PDF and its like, the numbers are of pages or of extracted lines.
        if data is None or b"\0" in data or data[:4] == b"%PDF":
            return float("inf")
        return len(data.splitlines())

    return survey.derived("lines", path, work)


def possible_blobs(data: bytes) -> list[str]:
    """A checkout may hold CRLF where git stores LF, or content where it stores an LFS pointer."""
    pointer = _LFS_POINTER.format(hashlib.sha256(data).hexdigest(), len(data)).encode()
    return [blob_id(form) for form in {data, data.replace(b"\r\n", b"\n"), pointer}]


def evidence_problems(path: str, survey: Survey) -> Iterator[Problem]:
    source = survey.layout.source_of(path)

    def work() -> list[str]:
        data = survey.wiki.snapshot.read(source)
        return [] if data is None else possible_blobs(data)

    blobs = survey.derived("blobs", source, work)
    if blobs and survey.facts(path).source_blob not in blobs:
        yield "source-changed", 0, f"{source} has changed since. Run `wikigate ingest`."


def attribution_problems(path: str, survey: Survey) -> Iterator[Problem]:
    for row, pointers in survey.facts(path).attributions:
        found = [survey.resolve(path, pointer) for pointer in pointers]
        if all(f and survey.layout.is_page(f[0]) and survey.facts(f[0]).is_derived for f in found):
            message = f"this rests only on {found[0][0]}, which a tool wrote. Cite its source."
            yield "generated-evidence", row, message
