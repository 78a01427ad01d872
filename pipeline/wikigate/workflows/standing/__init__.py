"""What a repository holds now: its base branch, its sources and its open changes."""
