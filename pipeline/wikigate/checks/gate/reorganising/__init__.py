"""The gate for a change that reorganises pages. It reads the two trees, not the record."""
