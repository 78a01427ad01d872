"""Changes that move what the wiki holds, and add nothing to it."""
