"""A game is its rules, its dex and the names in it."""
