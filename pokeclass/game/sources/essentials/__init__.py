"""A Pokémon Essentials folder is read as a game."""
