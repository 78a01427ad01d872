"""The jobs that end in a change on a branch."""
