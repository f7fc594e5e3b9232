"""Gaps are found here and put into words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pokeclass.core.arrays import Mask
from pokeclass.messages import count, some
from pokeclass.table.kinds import Feature
from pokeclass.table.rows import Table

_MOST_NAMES, _MOST_GROUPS = 12, 2


@dataclass(frozen=True, eq=False, repr=False)
class Gaps:
    """This is false if there are no gaps. As text, it is a sentence that says where they are."""

    rows: Table
    lacking: dict[Feature, Mask]

    @classmethod
    def of(cls, rows: Table, features: Iterable[Feature]) -> "Gaps":
        lacking = {feature: ~feature.is_known(rows) for feature in features}
        return cls(rows, {feature: mask for feature, mask in lacking.items() if mask.any()})

    @property
    def incomplete(self) -> Mask:
        none = np.zeros(len(self.rows), bool)
        return np.asarray(np.logical_or.reduce([none, *self.lacking.values()]))

    @property
    def hint(self) -> str:
        hints = (f.gap_hint(self.rows.take(mask)) for f, mask in self.lacking.items())
        return next(filter(None, hints), "")

    def __bool__(self) -> bool:
        return bool(self.lacking)

    def __str__(self) -> str:
        together: dict[bytes, list[Feature]] = {}
        for feature, lacking in self.lacking.items():
            together.setdefault(lacking.tobytes(), []).append(feature)
        groups = [(features, self.lacking[features[0]]) for features in together.values()]
        if len(groups) > _MOST_GROUPS:
            groups = [(list(self.lacking), self.incomplete)]
        parts = []
        for features, lacking in groups:
            where = f" in {count(lacking.sum(), 'row')}: {self.rows.locate(lacking)}"
            names = some([feature.short_name for feature in features], _MOST_NAMES)
            parts.append(names + ("" if lacking.all() else where))
        return f"Missing: {'; '.join(parts)}. {self.hint}".strip()
