"""How well a wiki is doing: its figures, its question set and the questions put to it."""
