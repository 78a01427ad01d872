"""A new wiki, or one that wikigate takes on."""
