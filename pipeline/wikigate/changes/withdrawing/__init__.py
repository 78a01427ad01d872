"""Follows a source that was corrected, moved, removed or undone."""
