"""A game as a value, and the official one. Free of NumPy and pandas."""
