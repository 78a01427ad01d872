"""Puts the claims of a verified plan on their pages."""
