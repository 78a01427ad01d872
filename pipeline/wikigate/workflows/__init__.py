"""The jobs that users run; the only place where the other packages meet."""
