"""Turns documents into checked, reviewable changes to a Markdown wiki."""
