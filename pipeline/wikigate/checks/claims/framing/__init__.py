"""Words that a source holds without asserting them: denied, doubted, quoted or set aside.

`frames` finds them within the cited lines and `surroundings` outside; `dropping` judges the claim.
"""
