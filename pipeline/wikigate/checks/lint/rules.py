"""Every lint rule and its default severity. The contract can set another."""

from wikigate.finding import Severity

RULES: dict[str, Severity] = {
    "frontmatter": "error",
    "missing-type": "error",
    "unknown-type": "warning",
    "missing-field": "error",
    "broken-link": "error",
    "not-in-index": "warning",
    "undefined-footnote": "error",
    "missing-evidence": "error",
    "claim-mismatch": "error",
    "source-missing": "warning",
    "source-changed": "warning",
    "contradiction": "warning",
    "secret": "error",
}
