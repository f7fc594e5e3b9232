"""`--model best` tries several models on the same folds, and keeps the one that does best.

`choosing` picks the winner among the candidates of `lineup`. Each is one of the lecture's models,
logistic regression on more columns (`bending`, `pairing`), or a blend of those that are linear.
"""
