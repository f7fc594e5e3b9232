"""These names have moved to `pokeclass.table.kinds`."""

from pokeclass.table.kinds import *  # noqa: F403
