"""From rows to a matrix, with one object for each kind of feature."""
