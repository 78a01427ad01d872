"""Reading and editing a wiki: snapshots, pages, claims, indexes and the log."""
