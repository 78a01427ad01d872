"""The reserved files: indexes and the log. Lines are added in place, in the file's own style."""
