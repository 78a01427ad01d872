"""The GitHub Action: its inputs, its stages, and what passes between them."""
