"""How good a classifier is: scores, cross-validation and comparisons."""
