"""A review finds the rows whose label does not fit, and the problems in a game's files."""
