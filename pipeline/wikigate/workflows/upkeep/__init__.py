"""The jobs that look at a whole wiki. Only `fixing` edits it, and none makes a commit."""
