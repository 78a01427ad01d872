"""Rules that judge a model's text against its source, with no model.

`reading` turns a claim and its cited lines into terms and `figures`, and `support` puts the two
through the `rules`. `source` looks up what lies outside the cited lines.

Most large patterns here are compiled on first use, since every command imports this package.
"""

from wikigate.checks.claims.citations import better_citation
from wikigate.checks.claims.comparing.relation import compare_claims
from wikigate.checks.claims.instructions import addresses_model
from wikigate.checks.claims.labels import check_label
from wikigate.checks.claims.source import instruction_lines
from wikigate.checks.claims.support import check_claim
from wikigate.checks.claims.verdict import ClaimCheck
from wikigate.checks.claims.words import content_words

__all__ = [
    "ClaimCheck",
    "addresses_model",
    "better_citation",
    "check_claim",
    "check_label",
    "compare_claims",
    "content_words",
    "instruction_lines",
]
