"""Fits a contract to a wiki that was there before wikigate."""
