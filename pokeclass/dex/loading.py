"""The one way to get a table."""

from collections.abc import Collection

from pokeclass.dex.bundled import read_bundled
from pokeclass.dex.schema import BUNDLED, Columns, Source
from pokeclass.dex.table import Dex


def load(
    source: Source,
    required: Collection[str] = (),
    wanted: Collection[str] = (),
    remembered: Columns = (),
) -> Dex:
    """The `required` columns must all be there, and at least one of the `wanted`.

    Beside required columns, wanted ones of the user's own may all be absent.

    `remembered` is a saved model's --column mapping, which applies where its headers occur.
    """
    if source.data in BUNDLED and not source.columns:
        used = [*required, *wanted]
        dex = read_bundled(source.data, used, [header for _, header in remembered])
        # A user's own column, or a message about a missing one, takes the full reader.
        if dex and all(column in dex.columns for column in {*required, *set(wanted) - {"hits"}}):
            return dex
    # Imported here, since pandas is slow to load and the bundled tables do without it.
    from pokeclass.dex.reading.reader import read

    return read(source, required, wanted, remembered)
