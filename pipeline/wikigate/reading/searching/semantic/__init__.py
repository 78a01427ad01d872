"""Hybrid ranking by embeddings. It needs the `semantic` extra."""
