"""Answers a question from the wiki alone."""
