"""Ranks pages and passages by their words, and on request by their meaning."""
