"""Pokémon data: any table read into one clean schema, name look-up and the game's facts."""
