"""From a folder, a git ref or a git URL to a wiki that can be read."""
