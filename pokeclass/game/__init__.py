"""Facts of the game that ship with the package. Free of pandas."""
