"""Which rows lack which features."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pokeclass.core.arrays import Mask
from pokeclass.dex.schema import LISTS, own_header
from pokeclass.dex.table import Dex
from pokeclass.features.encoder import feature_named
from pokeclass.messages import count, quote


@dataclass(frozen=True)
class Gaps:
    """False if there are none. As text, a sentence that says where they are."""

    rows: Dex
    lacking: dict[str, Mask]

    @classmethod
    def of(cls, rows: Dex, features: Iterable[str]) -> "Gaps":
        lacking = {name: ~feature_named(name).is_known(rows) for name in features}
        return cls(rows, {name: mask for name, mask in lacking.items() if mask.any()})

    @property
    def incomplete(self) -> Mask:
        none = np.zeros(len(self.rows), bool)
        return np.asarray(np.logical_or.reduce([none, *self.lacking.values()]))

    @property
    def cause(self) -> str:
        if not (unknown := self._unknown_moves()):
            return "an empty cell"
        cells = sum(int(mask.sum()) for mask in self.lacking.values())
        return "no known move" if len(unknown) == cells else "an empty cell or no known move"

    def _unknown_moves(self) -> list[str]:
        """The first of each list that is filled, yet of no use."""
        moves = (self.rows[name][mask] for name, mask in self.lacking.items() if name in LISTS)
        return [names[0] for lists in moves for names in lists if names]

    def __bool__(self) -> bool:
        return bool(self.lacking)

    def __str__(self) -> str:
        together: dict[bytes, list[str]] = {}
        for feature, lacking in self.lacking.items():
            together.setdefault(lacking.tobytes(), []).append(feature)
        parts = []
        for features in together.values():
            lacking = self.lacking[features[0]]
            where = f" in {count(lacking.sum(), 'row')}: {self.rows.locate(lacking)}"
            shown = (own_header(name) or name for name in features)
            names = (f"{n} (computed from the six stats)" if n == "total" else n for n in shown)
            parts.append(", ".join(names) + ("" if lacking.all() else where))
        text = f"Missing: {'; '.join(parts)}."
        if unknown := self._unknown_moves():
            text += f" A move such as {quote(unknown[0])} is unknown: moves need English names."
        return text
