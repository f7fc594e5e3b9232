"""The one way to get a table."""

from collections.abc import Collection

from pokeclass.dex.schema import Columns, Source
from pokeclass.dex.table import Dex


def load(
    source: Source,
    required: Collection[str] = (),
    wanted: Collection[str] = (),
    remembered: Columns = (),
) -> Dex:
    """The `required` columns must all be there, and at least one of the `wanted`.

    `remembered` is a saved model's --column mapping, which applies where its headers occur.
    """
    # Imported here, since pandas is slow to load and typed-in stats do without it.
    from pokeclass.dex.reading.reader import read

    return read(source, required, wanted, remembered)
