"""Hand out the bundled tables."""

from pandas import DataFrame, read_csv

from pokeclass import defaults
from pokeclass.arguments import public
from pokeclass.game.files import data_file
from pokeclass.names import choose


@public()
def dataset(name: str = defaults.DATA) -> DataFrame:
    """Return a bundled table, `classic` or `national`, with the headers of its file."""
    file = choose(name, {known: f"{known}.csv" for known in defaults.BUNDLED}, "data set")
    return read_csv(data_file(file), keep_default_na=False, na_values=[""])
