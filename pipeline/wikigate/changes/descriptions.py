"""The descriptions that code gives to pages, which assert nothing."""

from wikigate.wiki.page_info import PageInfo

RETIRED = "Retired, because its sources were withdrawn."


def neutral_description(title: str) -> str:
    """For a page that was given none, or whose own no longer holds."""
    if title.endswith(("?", "？")):
        return f"What the sources answer to: {title}"
    return f"What the sources say about {title}."


def source_description(source: str) -> str:
    return f"What the wiki takes from {source}."


def has_neutral_description(page: PageInfo) -> bool:
    """A renamed page's still has the old title, which is now an alias."""
    return page.description in map(neutral_description, (page.title, *page.aliases))


def has_placeholder(page: PageInfo) -> bool:
    """A later change may replace its description with one that says something."""
    return page.description == RETIRED or has_neutral_description(page)
