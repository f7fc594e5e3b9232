"""A subject is all that an experiment needs to know of what its rows are about."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from pokeclass.defaults import DUAL, REST
from pokeclass.learn import fitting, scoring
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.model_rows import rows_for
from pokeclass.learn.outcomes import Outcomes
from pokeclass.learn.report import Report
from pokeclass.learn.selection import Selection, select, settle_labels
from pokeclass.learn.settings import Options, Settings, no_pairs, parse_types
from pokeclass.messages import PokeclassError, option, quote
from pokeclass.names import Names, split_names
from pokeclass.table.describing import learn_features
from pokeclass.table.kinds import Feature
from pokeclass.table.rows import Table, user_column, user_header
from pokeclass.table.source import Source, TableSource

S = TypeVar("S", bound=Source)
W = TypeVar("W", bound=Settings)
R = TypeVar("R", bound=Table)
C = TypeVar("C", bound=Classifier)


class Subject(ABC, Generic[S, W, R, C]):
    """A subject has its own kind of source, settings, rows and classifier, in that order."""

    REPORT: ClassVar[type[Report]] = Report

    @abstractmethod
    def settings(
        self, options: Options, features: Names | None, types: Names | None, source: S
    ) -> W:
        """Make settings from names as people type them."""

    @abstractmethod
    def select(self, settings: W) -> Selection[R, W]:
        """Load the rows, split them, and settle what the settings leave to the table."""

    @abstractmethod
    def features(self, training: R, names: Sequence[str]) -> list[Feature]: ...

    @abstractmethod
    def fit(self, rows: R, types: Sequence[str], settings: W) -> C: ...

    @abstractmethod
    def judge(self, classifier: C, rows: R) -> Outcomes: ...

    @abstractmethod
    def labelled_rows(self, classifier: C, source: S) -> R:
        """Load rows to score, with their columns parsed and their labels spelt as the model's."""


# Code that serves every subject only hands each one back what it got from it.
AnySubject = Subject[Any, Any, Any, Any]


class PlainTables(Subject[TableSource, Settings, Table, Classifier]):
    def settings(
        self, options: Options, features: Names | None, types: Names | None, source: TableSource
    ) -> Settings:
        if options.model == DUAL:
            raise no_pairs()
        typed = split_names(REST if features is None else features)
        if not typed:
            raise PokeclassError(f"No features were given. Try {option('features', REST)}.")
        chosen = tuple(
            REST if n.lower() == REST else user_column(user_header(n) or n) for n in typed
        )
        return Settings(
            features=chosen, types=parse_types(types or "all"), source=source, **vars(options)
        )

    def select(self, settings: Settings) -> Selection[Table, Settings]:
        # Imported here, since pandas is slow to load and typed-in values do without it.
        from pokeclass.table.loading import load_for_training

        assert isinstance(settings.source, TableSource)
        rows, source, features, pairs = load_for_training(settings.source, settings.features)
        _check_split(rows, source)
        if not features:
            raise PokeclassError(f"No feature is left after {option('drop')}. Keep at least one.")
        if dropped := [name for pair in pairs for name in pair if name not in features]:
            raise PokeclassError(
                f"{quote(str(user_header(dropped[0])))} is left out, but a product needs it."
            )
        settings = replace(
            settings, source=source, features=features, pairs=pairs or settings.pairs
        )
        rows, settings = settle_labels(rows, settings)
        labels = rows.naming.in_order(rows.label_counts())
        types = {rows.naming.choose_type(name, labels): None for name in settings.types or ()}
        declared = {user_column(header): "category" for header in source.category}
        declared |= {user_column(header): "words" for header in source.text}
        return select(rows, settings, list(types), filter(user_header, rows.columns), declared)

    def features(self, training: Table, names: Sequence[str]) -> list[Feature]:
        return learn_features(training, names)

    def fit(self, rows: Table, types: Sequence[str], settings: Settings) -> Classifier:
        return fitting.fit(rows, types, settings, self.features(rows, settings.features))

    def judge(self, classifier: Classifier, rows: Table) -> Outcomes:
        return scoring.judge(classifier, rows)

    def labelled_rows(self, classifier: Classifier, source: TableSource) -> Table:
        rows = rows_for(classifier, source, is_scored=True)
        _check_split(rows, source)
        return rows


def _check_split(rows: Table, source: Source) -> None:
    if isinstance(source.split, int) and np.isnan(rows.id_numbers()).all():
        raise PokeclassError(
            f"{rows.source} has no ID column of whole numbers to split at {source.split}. "
            f"Give a share, such as {option('split', '30%')}."
        )
