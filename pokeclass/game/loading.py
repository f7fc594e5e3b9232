"""Every dex is loaded through here, as are the values that are typed in place of one."""

import re
from collections.abc import Collection, Sequence

from pokeclass.defaults import STATS
from pokeclass.game.bundled import read_bundled
from pokeclass.game.dex import Dex
from pokeclass.game.reading.cells import measure
from pokeclass.game.schema import CONTEXT, FIELDS, Columns, DexSource
from pokeclass.messages import PokeclassError, option, quote
from pokeclass.names import key
from pokeclass.table.numbers import is_gap
from pokeclass.table.rows import user_header


def load(
    source: DexSource,
    required: Collection[str] = (),
    wanted: Collection[str] = (),
    remembered: Columns = (),
) -> Dex:
    """The `required` columns must all be there, and at least one of the `wanted`.

    Beside required columns, wanted ones of the user's own may all be absent.

    `remembered` is a saved model's --column mapping, which applies where its headers occur.
    """
    if source.is_bundled and not (source.columns or source.label):
        dex = read_bundled(source.data, source.game).only({*required, *wanted, *CONTEXT})
        is_remapped = {key(header) for _, header in remembered} & {"#", *map(key, FIELDS)}
        # A user's own column, or a message about a missing one, takes the full reader.
        if not is_remapped and set(required) <= set(dex.columns) and set(wanted) <= set(FIELDS):
            return dex
    # Imported here, since pandas is slow to load and the bundled tables do without it.
    from pokeclass.game.reading.reader import read

    return read(source, required, wanted, remembered)


def typed_measure(value: str | float, column: str) -> float:
    try:
        if is_gap(str(value)):
            raise ValueError("is not a number")
        return measure(str(value), column)
    except ValueError as error:
        raise PokeclassError(
            f"The value {quote(str(value))} for {column} {error}. Give a plain number, 0 or more."
        ) from error


def typed_stats(stats: str | Sequence[float], numbers: Sequence[str] = STATS) -> dict[str, object]:
    """Read the six base stats, or a value for each of a model's stats or of all its `numbers`."""
    values = re.split(r"\s*[,/;\uff0c]\s*|\s+", stats.strip()) if isinstance(stats, str) else stats
    its_stats = [name for name in numbers if name in STATS]
    # A table of cars has an hp, but its six numbers are no base stats.
    is_own_table = any(map(user_header, numbers)) and len(its_stats) < len(STATS)
    layouts = [numbers] if is_own_table else [STATS, its_stats, numbers]
    for names in layouts:
        if values and len(names) == len(values):
            return {
                name: str(value) if user_header(name) else typed_measure(value, name)
                for name, value in zip(names, values, strict=True)
            }
    listed = ",".join(
        user_header(name) or name for name in (numbers if is_own_table else its_stats)
    )
    example = option("stats", "95,100,85,108,70,70")
    fix = f"Give HP,ATK,DEF,SPA,SPD,SPE without the total, such as {example}."
    if is_own_table:
        fix = f"Give {listed}."
    elif 0 < len(its_stats) < len(STATS):
        fix += f" Or give just the model's {len(its_stats)}: {listed}."
    raise PokeclassError(
        f"{option('stats')} needs {len(layouts[0])} values and got {len(values)}. {fix}"
    )
