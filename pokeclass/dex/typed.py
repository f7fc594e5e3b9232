"""Values from the command line or the API, where nothing may be blank."""

import re
from collections.abc import Sequence

from pokeclass.dex.reading.cells import is_blank, measure
from pokeclass.dex.schema import STATS, own_header
from pokeclass.messages import PokeclassError, option, quote


def typed_measure(value: str | float, column: str) -> float:
    try:
        if is_blank(str(value)):
            raise ValueError("is not a number")
        return measure(str(value), column)
    except ValueError as error:
        raise PokeclassError(
            f"The value {quote(str(value))} for {column} {error}. Give a plain number, 0 or more."
        ) from error


def typed_stats(stats: str | Sequence[float], numbers: Sequence[str] = STATS) -> dict[str, object]:
    """The six base stats, or else a value for each of a model's stats or of all its `numbers`."""
    values = re.split(r"\s*[,/;\uff0c]\s*|\s+", stats.strip()) if isinstance(stats, str) else stats
    its_stats = [name for name in numbers if name in STATS]
    # A table of cars has an hp, but its six numbers are no base stats.
    is_own_table = any(map(own_header, numbers)) and len(its_stats) < len(STATS)
    layouts = [numbers] if is_own_table else [STATS, its_stats, numbers]
    for names in layouts:
        if values and len(names) == len(values):
            return {
                name: str(value) if own_header(name) else typed_measure(value, name)
                for name, value in zip(names, values, strict=True)
            }
    listed = ",".join(own_header(name) or name for name in (numbers if is_own_table else its_stats))
    example = option("stats", "95,100,85,108,70,70")
    fix = f"Give HP,ATK,DEF,SPA,SPD,SPE without the total, such as {example}."
    if is_own_table:
        fix = f"Give {listed}."
    elif 0 < len(its_stats) < len(STATS):
        fix += f" Or give just the model's {len(its_stats)}: {listed}."
    raise PokeclassError(
        f"{option('stats')} needs {len(layouts[0])} values and got {len(values)}. {fix}"
    )
