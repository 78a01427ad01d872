"""Lint: the structure and citations of any wiki."""
