"""Runs the lint rules over a wiki, or over chosen files of it."""

import time
from collections.abc import Iterable, Iterator

from wikigate.checks.lint import graph, links
from wikigate.checks.lint.citations import stands
from wikigate.checks.lint.context import Context
from wikigate.checks.lint.dialect import foreign_rules
from wikigate.checks.lint.graph import Placed
from wikigate.checks.lint.rules import RULES, SUMMARIES, WHOLE_WIKI_RULES, Level, Row
from wikigate.checks.lint.survey import Survey
from wikigate.finding import Finding


def lint(wiki: Context, paths: Iterable[str] | None = None) -> list[Finding]:
    """Without any cache. With `paths`, whole-wiki rules run only where they are errors."""
    survey = Survey(wiki)
    return [Finding(*row) for row in rows_of(survey, severities(survey), time.time(), paths)]


def severities(survey: Survey, as_okf: bool = False) -> dict[str, Level]:
    if policy := survey.wiki.policy:
        return {**RULES, **({} if as_okf else policy.severities)}
    return {**RULES, **dict.fromkeys([] if as_okf else foreign_rules(survey), "off")}


def rows_of(
    survey: Survey, levels: dict[str, Level], now: float, paths: Iterable[str] | None = None
) -> list[Row]:
    if paths is None:
        chosen, markdown = survey.linted, survey.markdown
    else:
        chosen = sorted(p for p in set(paths) if p in survey.files and survey.is_linted(p))
        markdown = list(filter(survey.layout.is_markdown, chosen))
    survey.load(chosen)
    found = [*_file_problems(chosen, survey, now), *graph.listing_problems(markdown, survey)]
    is_chosen = set(markdown).__contains__
    found += [
        placed for placed in graph.slug_problems(survey) if paths is None or is_chosen(placed[0])
    ]
    if paths is None or any(levels[rule] == "error" for rule in WHOLE_WIKI_RULES):
        found += graph.whole_wiki_problems(survey)
    # Any other message about a file with a secret could quote it.
    tainted = {path for path, problem in found if problem[0] == "secret"}
    ordered = sorted({(path, row, rule, message) for path, (rule, row, message) in found})
    return [
        (
            rule,
            level,
            path,
            row + 1,
            SUMMARIES[rule] if path in tainted and rule != "secret" else text,
        )
        for path, row, rule, text in ordered
        if (level := levels[rule]) != "off"
    ]


def _file_problems(paths: list[str], survey: Survey, now: float) -> Iterator[Placed]:
    for path in paths:
        facts = survey.known[path]
        problems = [*facts.problems]
        if facts.pointers:
            problems += links.link_problems(path, survey)
        if facts.attributions:
            problems += links.attribution_problems(path, survey)
        if facts.doubts:
            problems += [doubt[0] for doubt in facts.doubts if stands(doubt, survey)]
        if facts.stale_after and now >= facts.stale_after[1]:
            message = "this page is past its stale_after. Check it, then set a new date."
            problems.append(("stale", facts.stale_after[0], message))
        if facts.source_blob:
            problems += links.evidence_problems(path, survey)
        for problem in problems:
            yield path, problem
