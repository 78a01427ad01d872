"""The semantic lint. It reads the wiki and never writes to it."""
