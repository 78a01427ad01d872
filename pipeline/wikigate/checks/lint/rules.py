"""Every lint rule: its default severity, which the contract can change, and what it finds."""

from typing import Literal

from wikigate.finding import Severity

Level = Literal["error", "warning", "off"]
# A rule's id, the row that it concerns, and the message.
Problem = tuple[str, int, str]
# A finding's fields, in their order.
Row = tuple[str, Severity, str, int, str]

_TABLE: dict[str, tuple[Severity, str]] = {
    "unreadable": ("warning", "A file cannot be read, or is a link out of the wiki."),
    "encoding": ("error", "A file is not UTF-8 text."),
    "missing-frontmatter": ("error", "A page has no frontmatter."),
    "frontmatter": ("error", "The frontmatter cannot be read."),
    "second-frontmatter": ("warning", "A second frontmatter block follows the first."),
    "missing-type": ("error", "A page has no type."),
    "field-form": ("warning", "A field lacks the form that OKF gives it."),
    "timestamp": ("error", "A date or time is not valid ISO 8601."),
    "actor": ("warning", "An actor is not tool/version, human:id or process:id."),
    "status": ("warning", "A status is not draft, stable or deprecated."),
    "okf-version": ("warning", "The declared OKF version is unknown."),
    "reserved-file": ("warning", "An index or a log has a page's frontmatter."),
    "index-form": ("warning", "An index has entries and no heading."),
    "log-date": ("warning", "A log heading is not a YYYY-MM-DD date."),
    "log-order": ("warning", "A log is not newest first."),
    "unknown-type": ("warning", "The contract lacks a page's type."),
    "missing-field": ("error", "A page lacks a field that the contract requires."),
    "unknown-tag": ("warning", "The contract lacks a page's tag."),
    "page-length": ("warning", "A page is longer than the contract allows."),
    "broken-link": ("error", "A link, image or frontmatter path leads nowhere."),
    "outside-link": ("warning", "A link leaves the wiki for a file that is not there."),
    "broken-anchor": ("warning", "A link names a heading that its page lacks."),
    "broken-wikilink": ("warning", "A wikilink matches no page."),
    "ambiguous-wikilink": ("warning", "A wikilink matches several pages."),
    "undefined-reference": ("warning", "A reference link has no definition."),
    "orphan": ("warning", "Nothing links to a page."),
    "missing-index": ("warning", "A folder of pages has no index."),
    "not-in-index": ("warning", "No index lists a page."),
    "stale-index": ("warning", "An index entry no longer repeats its page's description."),
    "duplicate-title": ("warning", "Two pages have one title."),
    "duplicate-alias": ("warning", "An alias is also another page's title or alias."),
    "duplicate-slug": ("warning", "Two file names in a folder differ only in case or punctuation."),
    "undefined-footnote": ("error", "A footnote has no definition."),
    "unlisted-source": ("warning", "A footnote's label is not among the page's sources."),
    "wrong-source": ("warning", "A claim's footnote and its evidence name different sources."),
    "missing-evidence": ("error", "A citation names evidence or lines that do not exist."),
    "claim-mismatch": ("error", "A claim does not match the lines that it cites."),
    "source-missing": ("warning", "A cited source is gone."),
    "source-changed": ("warning", "A source has changed since it was read."),
    "uncited-claim": ("warning", "A sentence on a page of cited claims cites no evidence."),
    "uncited-page": ("warning", "A page names no source, in a wiki where most pages do."),
    "generated-evidence": ("warning", "A generated page is the only evidence."),
    "stale": ("warning", "A page is past its stale_after."),
    "contradiction": ("warning", "Sources disagree, and nobody has decided."),
    "secret": ("error", "A file holds what looks like a key or token."),
}
RULES: dict[str, Severity] = {rule: severity for rule, (severity, _) in _TABLE.items()}
SUMMARIES = {rule: summary for rule, (_, summary) in _TABLE.items()}

# These need every page, however few have changed.
WHOLE_WIKI_RULES = ("orphan", "duplicate-title", "duplicate-alias", "stale-index", "uncited-page")
