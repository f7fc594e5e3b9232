"""An encoder sets features side by side in a matrix. All that it knows comes from training rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pokeclass.core.arrays import Floats, Ints, row_blocks
from pokeclass.core.training_set import CATEGORY, FLAG, NUMBER
from pokeclass.messages import PokeclassError, count, option
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.kinds import Feature, Number, Valued
from pokeclass.table.limits import MOST_COLUMNS
from pokeclass.table.rows import Table, user_header
from pokeclass.table.terms.base import FeatureColumn, Learner, PlainColumns, Terms

_CELLS_PER_BLOCK = 2**20
_MOST_NOTES = 5


class GapFlag(Feature):
    """This column is 1 where the feature of the same name has a gap, so a gap is evidence too."""

    COLUMN_KIND = FLAG


class MadeColumn(Feature):
    """This column is computed from one or two others. `Encoder.sources` names their features."""


@dataclass(frozen=True, repr=False)
class Encoder:
    """The features' own columns come first, then a flag for each filled feature, then `made`.

    NaN marks what has no filling: a feature that is left out, or a gap that training never saw.
    """

    features: tuple[Feature, ...]
    fillings: Mapping[str, float] = field(default_factory=dict)
    made: tuple[Terms, ...] = ()

    @classmethod
    def learn(cls, training: Table, features: Iterable[Feature]) -> "Encoder":
        features = tuple(features)
        fillings = {f.name: f.filling(training) for f in features if not f.is_known(training).all()}
        encoder = cls(features, fillings)
        check_width(len(encoder.columns))
        return encoder

    def with_terms(self, x: Floats, learners: Iterable[Learner]) -> "Encoder":
        """Learn more columns from the training matrix x, and add them last."""
        encoder = self
        for learn in learners:
            plain = encoder.plain_columns(x)
            terms = learn(plain)
            if (added := len(terms.sources)) > plain.room:
                raise PokeclassError(
                    f"{len(plain.columns):,} columns make {added:,} {terms.PLURAL}, over the limit "
                    f"of {plain.room:,}. Choose fewer with {option('features')} or "
                    f"{option('drop')}."
                )
            encoder = replace(encoder, made=(*encoder.made, terms))
        return encoder

    def plain_columns(self, x: Floats) -> PlainColumns:
        """Describe the columns of the training matrix x that come before the made ones."""
        width, room = len(self._plain), max(MOST_COLUMNS - len(self.columns), 0)
        is_number = self.kinds[:width] == NUMBER
        return PlainColumns(x[:, :width], self._plain, is_number, np.array(self._owners), room)

    @cached_property
    def terms(self) -> tuple[Feature, ...]:
        """Each term owns a run of the columns: it is a feature, a gap's flag or a made column."""
        labels = (label for terms in self.made for label in terms.labels(self._plain))
        return (*self._plain_terms, *(MadeColumn("", label) for label in labels))

    @cached_property
    def columns(self) -> list[FeatureColumn]:
        return _columns_of(self.terms)

    @cached_property
    def sources(self) -> list[tuple[int, ...]]:
        """For each column, the one or two features that it comes from, as places in `features`.

        The places rise. A gap flag, a ramp and a square each come from one feature.
        """
        owners = self._owners
        made = ({owners[j] for j in source} for terms in self.made for source in terms.sources)
        return [(owner,) for owner in owners] + [tuple(sorted(each)) for each in made]

    @cached_property
    def kinds(self) -> Ints:
        """A gap in a category is one more of its values."""
        categories = [f.name for f in self.features if f.COLUMN_KIND == CATEGORY]
        numbers = {name: CATEGORY + place for place, name in enumerate(categories)}
        plain = [numbers.get(feature.name, feature.COLUMN_KIND) for feature, _ in self._plain]
        made = [terms.COLUMN_KIND for terms in self.made for _ in terms.sources]
        return np.array(plain + made, dtype=np.intp)

    @property
    def numbers(self) -> list[Feature]:
        return [feature for feature in self.features if isinstance(feature, Number)]

    @property
    def user_kinds(self) -> dict[str, str]:
        return {f.name: f.KIND for f in self.features if user_header(f.name)}

    def is_compact(self, rows: Table) -> bool:
        """Tell whether these rows' matrix has only 0 and 1, so that booleans can hold it."""

        def is_complete(feature: Feature) -> bool:
            is_filled = feature.name in self.fillings or feature.is_known(rows).all()
            return bool(is_filled and not feature.is_unseen(rows).any())

        are_flags = not self.made and are_all_flags(self.features, rows)
        return are_flags and all(map(is_complete, self.features))

    def compact(self, rows: Table) -> Floats:
        """Encode the rows for a model, as booleans if nothing is lost by that."""
        return self.encode(rows, bool if self.is_compact(rows) else float)

    def encode(self, rows: Table, dtype: type = float) -> Floats:
        x: Floats = np.empty((len(rows), len(self.columns)), dtype)
        start = 0
        for part in rows.blocks(_CELLS_PER_BLOCK // (x.shape[1] or 1)):
            self._write(part, x[start : start + len(part)])
            start += len(part)
        return x

    def extend(self, plain: Floats) -> Floats:
        """Complete a matrix that has only the first columns. Any gap flags that it lacks are 0."""
        x = np.pad(plain, [(0, 0), (0, len(self.columns) - plain.shape[1])])
        self._write_made(x)
        return x

    def warn_unknown_values(self, rows: Table) -> None:
        with collecting_notes() as notes:
            for feature in self.features:
                feature.warn_unknown_values(rows)
        note(*notes[:_MOST_NOTES])
        if more := len(notes[_MOST_NOTES:]):
            note(f"Unknown values are ignored in {count(more, 'more column')} too.")

    @cached_property
    def _plain_terms(self) -> tuple[Feature, ...]:
        filled = (f for f in self.features if f.name in self.fillings)
        return (*self.features, *(GapFlag(f.name, f"{f.title}: missing") for f in filled))

    @cached_property
    def _plain(self) -> list[FeatureColumn]:
        return _columns_of(self._plain_terms)

    @cached_property
    def _owners(self) -> list[int]:
        places = {feature.name: place for place, feature in enumerate(self.features)}
        return [places[column.feature.name] for column in self._plain]

    def _write(self, rows: Table, x: Floats) -> None:
        start, flag = 0, sum(len(feature.labels) for feature in self.features)
        for feature in self.features:
            block = x[:, start : (start := start + len(feature.labels))]
            # This has no column if the feature has no filling.
            gap_flag = x[:, flag : (flag := flag + (feature.name in self.fillings))]
            if not feature.is_given(rows):
                block[:] = gap_flag[:] = np.nan
                continue
            is_gap = ~feature.is_known(rows)
            block[:], gap_flag[:] = feature.encode(rows), is_gap[:, None]
            block[is_gap] = self.fillings.get(feature.name, np.nan)
            if (is_unseen := feature.is_unseen(rows)).any():
                block[is_unseen] = gap_flag[is_unseen] = np.nan
        self._write_made(x)

    def _write_made(self, x: Floats) -> None:
        start = width = len(self._plain)
        for terms in self.made:
            out = x[:, start : (start := start + len(terms.sources))]
            for rows in row_blocks(*x.shape):
                terms.write(x[rows, :width], out[rows])


def are_all_flags(features: Iterable[Feature], rows: Table) -> bool:
    """Tell whether the rows have every feature, and each is encoded as booleans."""
    return all(
        isinstance(f, Valued) and f.is_given(rows) and f.encode(rows.take(slice(1))).dtype == bool
        for f in features
    )


def _columns_of(terms: Iterable[Feature]) -> list[FeatureColumn]:
    return [FeatureColumn(term, label) for term in terms for label in term.labels]


def check_width(columns: int, unexamined: int = 0) -> None:
    """Columns that were not examined yet count in the message, but refuse nothing."""
    if columns > MOST_COLUMNS:
        total = "about " * bool(unexamined) + f"{columns + unexamined:,}"
        raise PokeclassError(
            f"The features expand to {total} columns, over the limit of {MOST_COLUMNS:,}. "
            f"Choose fewer with {option('features')}, or leave out those with the most values."
        )
