"""Tells an OKF bundle from a wiki that never meant to be one, where no contract says."""

from wikigate.checks.lint.survey import Survey

_OKF_FORMS = (
    "field-form", "actor", "status", "reserved-file", "index-form", "log-date", "log-order",
    "missing-index", "unlisted-source",
)  # fmt: skip
_TYPED = ("missing-frontmatter", "missing-type")
_FEWEST_PAGES = 3


def foreign_rules(survey: Survey) -> list[str]:
    """The rules that would only complain of this wiki's own conventions."""
    survey.load(survey.linted)
    root = survey.known.get(survey.layout.in_wiki("index.md"))
    if root and root.type:
        return ["status"] if root.type == "0.1" else []
    kinds = [pointer[1] for path in survey.markdown for pointer in survey.known[path].pointers]
    uses_wikilinks = survey.finder.is_vault or kinds.count("wikilink") > kinds.count("link")
    typed = sum(bool(survey.known[path].type) for path in survey.pages)
    is_telling = uses_wikilinks or len(survey.pages) >= _FEWEST_PAGES
    if is_telling and 4 * typed < len(survey.pages):
        return [*_TYPED, *_OKF_FORMS]
    if uses_wikilinks:
        return list(_OKF_FORMS)
    # With no version declared, a status that many pages share is a v0.1 producer's own.
    own = sum(rule == "status" for path in survey.pages for rule, *_ in survey.known[path].problems)
    return ["status"] if own >= max(_FEWEST_PAGES, len(survey.pages) / 4) else []
