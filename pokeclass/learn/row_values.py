"""An explanation quotes a row's own values, in the user's units."""

import numpy as np

from pokeclass.table.kinds import Feature, Valued
from pokeclass.table.rows import Table

WORDS = "words"
_LONGEST = 30


def own_value(feature: Feature, rows: Table, row: int) -> float | str | None:
    """Return None for a gap, and for a value that the model does not know."""
    if not (feature.is_given(rows) and feature.is_known(rows.take(np.array([row])))[0]):
        return None
    if isinstance(feature, Valued):
        return ", ".join(feature.values_in(rows, row)) or None
    return float(rows[feature.name][row]) if len(feature.labels) == 1 else None


def spelt(value: float | str | None) -> str:
    if value is None:
        return "missing"
    if isinstance(value, str):
        return value if len(value) <= _LONGEST else f"{value[: _LONGEST - 3]}..."
    return f"{round(value, 3):.10g}" if abs(value) >= 0.01 else f"{value:.3g}"
