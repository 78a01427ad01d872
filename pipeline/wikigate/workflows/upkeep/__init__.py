"""The jobs that look at a whole wiki and change nothing in it."""
