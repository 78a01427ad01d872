"""Where changes are kept and decided: git and GitHub."""
