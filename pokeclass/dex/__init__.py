"""The table of Pokémon, and its look-up."""
