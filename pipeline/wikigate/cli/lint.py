"""`lint`: as text, JSON or SARIF, and with annotations when it runs on GitHub Actions."""

import json
import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from wikigate.checks.lint.caching.findings import LintResult, lint_place
from wikigate.checks.lint.place import locate
from wikigate.checks.lint.rules import RULES, SUMMARIES
from wikigate.cli.collecting import rare_collections
from wikigate.cli.common import located
from wikigate.cli.output import Output
from wikigate.errors import UsageError
from wikigate.finding import Finding
from wikigate.phrases import counted

_MOST_SHOWN = 200
_SHOWN_PER_RULE = 5
# GitHub shows no more than this for one job.
_MOST_ANNOTATIONS = 50


@rare_collections()
def run_lint(options: Namespace, output: Output) -> int:
    for rule in set(options.rule) - RULES.keys():
        raise UsageError(f"--rule {rule}: there is no such rule. Use one of {', '.join(RULES)}.")
    folder, fixed = located(options, options.target), []
    if options.fix:
        from wikigate.workflows.upkeep.fixing import fix

        fixed = fix(folder, options.okf)
    place = locate(folder)
    result = lint_place(place, options.okf)
    if options.rule:
        result = result._replace(rows=[row for row in result.rows if row[0] in options.rule])
    _report(result, Path(place.home), fixed, options, output)
    return int(any(row[1] == "error" for row in result.rows))


def _report(
    result: LintResult, root: Path, fixed: list[str], options: Namespace, output: Output
) -> None:
    if options.sarif:
        from wikigate.cli.sarif import as_sarif

        print(json.dumps(as_sarif(result.findings, _from_checkout(root))))
    elif output.as_json:
        # Not indented: Python's fast encoder cannot indent, and there may be many thousands.
        findings = [
            {"rule": rule, "severity": severity, "path": path, "line": line, "message": message}
            for rule, severity, path, line, message in result.rows
        ]
        print(json.dumps({"findings": findings} | ({"fixed": fixed} if options.fix else {})))
    else:
        lines = _as_text(result, in_full=options.all or bool(options.rule))
        output.result(None, [*(f"Fixed {path}" for path in fixed), *lines])
    if os.environ.get("GITHUB_ACTIONS"):
        from wikigate.cli.annotations import annotate

        prefix = _from_checkout(root)
        gravest = sorted(result.rows, key=lambda row: row[1] != "error")[:_MOST_ANNOTATIONS]
        annotate(Finding(r, level, prefix + path, n, text) for r, level, path, n, text in gravest)


def _from_checkout(root: Path) -> str:
    """GitHub places a finding by its path from the top of the repository."""
    top = next((above for above in (root, *root.parents) if (above / ".git").exists()), root)
    return "".join(f"{part}/" for part in root.relative_to(top).parts)


def _as_text(result: LintResult, in_full: bool) -> Iterator[str]:
    rows = result.rows
    counts = Counter(row[:2] for row in rows)
    if in_full or len(rows) <= _MOST_SHOWN:
        yield from (str(Finding(*row)) for row in rows)
    else:
        for (rule, severity), count in sorted(counts.items(), key=lambda c: (c[0][1], -c[1])):
            yield f"{rule}, {counted(count, severity)}: {SUMMARIES[rule]}"
            first = islice((row for row in rows if row[0] == rule), min(count, _SHOWN_PER_RULE))
            yield from (f"  {Finding(*row)}" for row in first)
        yield "These are the first of each rule. See the rest with --rule ID or --all."
    if result.waived:
        yield f"Not applied to this kind of wiki (--okf does): {', '.join(result.waived)}."
    errors = sum(count for (_, severity), count in counts.items() if severity == "error")
    yield f"{counted(errors, 'error')}, {counted(len(rows) - errors, 'warning')}."
