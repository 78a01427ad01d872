"""The descriptions that code gives to pages, which assert nothing."""

RETIRED = "Retired, because its sources were withdrawn."


def neutral_description(title: str) -> str:
    """For a page that was given none, or whose own no longer holds."""
    if title.endswith(("?", "？")):
        return f"What the sources answer to: {title}"
    return f"What the sources say about {title}."


def source_description(source: str) -> str:
    return f"What the wiki takes from {source}."


def is_placeholder(description: str, title: str) -> bool:
    """A later change may replace it with one that says something."""
    return description in (RETIRED, neutral_description(title))
