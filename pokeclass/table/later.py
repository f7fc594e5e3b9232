"""Rows that come after training are read by what training described, with nothing guessed again."""

from collections.abc import Sequence
from typing import TypeVar

from pokeclass.table.kinds import Feature
from pokeclass.table.rows import Table, user_header
from pokeclass.table.source import Source

Rows = TypeVar("Rows", bound=Table)


def as_trained(rows: Rows, features: Sequence[Feature], source: Source) -> Rows:
    """Parse the features and the split's column, and cut the label where training cut it."""
    if not (source.kinds or any(user_header(feature.name) for feature in features)):
        return rows
    # Imported here, since a model of Pokémon's own columns starts sooner without them.
    from pokeclass.table.describing import parsed
    from pokeclass.table.label_column import cut_as_trained
    from pokeclass.table.splitting import with_split_column

    return parsed(cut_as_trained(with_split_column(rows, source, source.split), source), features)
