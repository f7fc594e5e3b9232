"""An encoder sets features side by side in a matrix. All that it knows comes from training rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.training_set import CATEGORY, FLAG, NUMBER, PRODUCT
from pokeclass.messages import PokeclassError, count, option
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.features import Feature, Number
from pokeclass.table.limits import MOST_COLUMNS
from pokeclass.table.products import Products
from pokeclass.table.rows import Table, user_header

_CELLS_PER_BLOCK = 2**20
_MOST_NOTES = 5


class GapFlag(Feature):
    """This column is 1 where the feature of the same name has a gap, so a gap is evidence too."""


class Product(Feature):
    """This column is made from one or two others, as `Products` says."""


class FeatureColumn(NamedTuple):
    feature: Feature
    label: str


@dataclass(frozen=True)
class Encoder:
    """The features' own columns come first, then a flag for each filled feature, then products.

    NaN marks what has no filling: a feature that is left out, or a gap that training never saw.
    """

    features: tuple[Feature, ...]
    fillings: Mapping[str, float] = field(default_factory=dict)
    products: Products | None = None

    @classmethod
    def learn(cls, training: Table, features: Iterable[Feature]) -> "Encoder":
        features = tuple(features)
        fillings = {f.name: f.filling(training) for f in features if not f.is_known(training).all()}
        encoder = cls(features, fillings)
        check_width(len(encoder.columns))
        return encoder

    def with_products(self, x: Floats, most: int = MOST_COLUMNS) -> "Encoder":
        """`x` is the training matrix without products."""
        owners = np.unique([column.feature.name for column in self.columns], return_inverse=True)[1]
        products = Products.learn(x, self.kinds == NUMBER, owners)
        pairs = sum(len(term) == 2 for term in products.terms)
        others = len(self.columns) + len(products.terms) - pairs
        if pairs > (room := max(min(most, MOST_COLUMNS - others), 0)):
            raise PokeclassError(
                f"{len(self.columns):,} columns make {pairs:,} products, over the "
                f"limit of {room:,}. Choose fewer with {option('features')} or {option('drop')}."
            )
        return replace(self, products=products)

    @cached_property
    def terms(self) -> tuple[Feature, ...]:
        """Each term owns a run of the columns: it is a feature, a gap's flag or a product."""
        filled = (f for f in self.features if f.name in self.fillings)
        terms = [*self.features, *(GapFlag(f.name, f"{f.title}: missing") for f in filled)]
        labels = [label for term in terms for label in term.labels]
        products = self.products.labels(labels) if self.products else []
        return (*terms, *(Product("", label) for label in products))

    @cached_property
    def columns(self) -> list[FeatureColumn]:
        return [FeatureColumn(term, label) for term in self.terms for label in term.labels]

    @cached_property
    def kinds(self) -> Ints:
        """A gap in a category is one more of its values."""
        categories = [f.name for f in self.features if f.COLUMN_KIND == CATEGORY]
        numbers = {name: CATEGORY + place for place, name in enumerate(categories)}
        usual: dict[type, int] = {GapFlag: FLAG, Product: PRODUCT}
        return np.array(
            [numbers.get(f.name, usual.get(type(f), f.COLUMN_KIND)) for f, _ in self.columns],
            dtype=np.intp,
        )

    @property
    def numbers(self) -> list[Feature]:
        return [feature for feature in self.features if isinstance(feature, Number)]

    @property
    def user_kinds(self) -> dict[str, str]:
        return {f.name: f.KIND for f in self.features if user_header(f.name)}

    def encode(self, rows: Table) -> Floats:
        x, start = np.empty((len(rows), len(self.columns))), 0
        for part in rows.blocks(_CELLS_PER_BLOCK // (x.shape[1] or 1)):
            self._write(part, x[start : start + len(part)])
            start += len(part)
        return x

    def extend(self, plain: Floats) -> Floats:
        """Complete a matrix that has only the first columns. Any gap flags that it lacks are 0."""
        x = np.pad(plain, [(0, 0), (0, len(self.columns) - plain.shape[1])])
        self._write_products(x)
        return x

    def warn_unknown_values(self, rows: Table) -> None:
        with collecting_notes() as notes:
            for feature in self.features:
                feature.warn_unknown_values(rows)
        note(*notes[:_MOST_NOTES])
        if more := len(notes[_MOST_NOTES:]):
            note(f"Unknown values are ignored in {count(more, 'more column')} too.")

    def _write(self, rows: Table, x: Floats) -> None:
        start, flag = 0, sum(len(feature.labels) for feature in self.features)
        for feature in self.features:
            block = x[:, start : (start := start + len(feature.labels))]
            is_given, is_gap = feature.is_given(rows), ~feature.is_known(rows)
            block[:] = feature.encode(rows) if is_given else np.nan
            if is_given:
                block[is_gap] = self.fillings.get(feature.name, np.nan)
            if feature.name in self.fillings:
                x[:, flag], flag = is_gap if is_given else np.nan, flag + 1
        self._write_products(x)

    def _write_products(self, x: Floats) -> None:
        if self.products:
            width = len(self.products.centres)
            self.products.write(x[:, :width], x[:, width:])


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise PokeclassError(
            f"The features expand to {columns:,} columns, over the limit of {MOST_COLUMNS:,}. "
            f"Choose fewer with {option('features')}, or leave out those with the most values."
        )
