"""An explanation quotes a row's own values, in the user's units."""

from pokeclass.table.kinds import Feature, Presence
from pokeclass.table.rows import Table

_LONGEST = 30


def own_value(feature: Feature, rows: Table, row: int) -> float | str | None:
    """Return None for a gap, and for a value that the model does not know."""
    value = feature.value_in(rows, row)
    if isinstance(feature, Presence):
        return "known" if value == 0 else None
    return value


def spelt(value: float | str | None) -> str:
    if value is None:
        return "missing"
    if isinstance(value, str):
        return value if len(value) <= _LONGEST else f"{value[: _LONGEST - 3]}..."
    return f"{round(value, 3):.10g}" if abs(value) >= 0.01 else f"{value:.3g}"
