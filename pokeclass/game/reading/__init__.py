"""A sheet of Pokémon becomes a `Dex`, with notes on whatever looks wrong."""
