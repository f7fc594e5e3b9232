"""`--model best` tries several models on the same folds, and keeps the one that does best.

`choosing` leads. A candidate is one of the lecture's models (`entrants`), logistic regression on
more columns (`bending`, `pairing`), or a blend of those that are linear in their columns.
"""
