"""A feature's values are written in the user's own units, for a figure or the terminal."""

from datetime import UTC, datetime, timedelta

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.core.training_set import NUMBER
from pokeclass.table.kinds import Date, Feature, Flag, Number, Presence, Words

MISSING = "(missing)"
# A date is a number of days since this one, and a time of day is a share of it.
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_DAYS = -719_000, 2_932_000
# An axis of fewer days than this shows the time of day too.
_FEW_DAYS = 10


def moment(days: float) -> datetime:
    """The margin of an axis may lie outside the years 1 to 9999, and is cut there."""
    return EPOCH + timedelta(days=float(np.clip(days, *_LAST_DAYS)))


def tick(value: float, axis: Floats, digits: int = 3, feature: Feature | None = None) -> str:
    """Round a value by the length of its axis, since the axis may lie far from zero."""
    if isinstance(feature, Date):
        forms = "%H:%M" if np.ptp(axis) < 1.2 else "%m-%d %H:%M", "%Y-%m-%d"
        return moment(value).strftime(forms[bool(np.ptp(axis) >= _FEW_DAYS)])
    decimals = digits - 1 - int(np.floor(np.log10(np.ptp(axis) or 1.0)))
    return f"{round(float(value), decimals) + 0.0:.8g}"


def title_with_unit(feature: Feature) -> str:
    """Add the unit or sign that the table's cells have, unless the header has it."""
    if isinstance(feature, Words):
        return f"Words in {'column ' * feature.title.isdigit()}{feature.title}"
    if not isinstance(feature, Number):
        return feature.title
    unit = feature.unit or ", ".join(feature.signs or ())
    has_unit = not unit or f"({unit})" in feature.title or feature.title.endswith(f" {unit}")
    return feature.title if has_unit else f"{feature.title} ({unit})"


def value_names(feature: Feature) -> list[str]:
    """Name a flag's 0 and 1, or else each of a feature's columns without its title."""
    if isinstance(feature, Presence):
        return ["(given)", MISSING]
    if isinstance(feature, Flag):
        return list(feature.spellings or "01")
    names = [label.removeprefix(f"{feature.title}: ") for label in feature.labels]
    if feature.COLUMN_KIND == NUMBER:
        # A column of amounts is drawn at a high one.
        return [f"high {name.removesuffix(f' {feature.title}')}" for name in names]
    return names
