"""Formats with no markup for appearance."""
