"""Plans, records, and the pure functions that turn them into edits and reviews."""
