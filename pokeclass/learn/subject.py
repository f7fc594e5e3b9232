"""A subject is all that an experiment needs to know of what its rows are about."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pokeclass.defaults import DUAL, REST
from pokeclass.learn import fitting, scoring
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.model_rows import rows_for
from pokeclass.learn.selection import Selection, select
from pokeclass.learn.settings import Settings, no_pairs, parse_model, parse_types
from pokeclass.messages import PokeclassError, option
from pokeclass.names import Names, split_names
from pokeclass.table.features import Feature, learn_own_feature
from pokeclass.table.rows import Table, user_column, user_header
from pokeclass.table.source import Source, TableSource


class Subject(ABC):
    """Each method takes the subject's own kind of source, settings, rows and classifier."""

    @abstractmethod
    def settings(
        self,
        model: str,
        features: Names | None,
        types: Names | None,
        source: Any,
        tune: bool | None,
        seed: int,
        products: bool = False,
    ) -> Settings:
        """Make settings from names as people type them."""

    @abstractmethod
    def select(self, settings: Any) -> Selection[Any, Any]:
        """Load the rows, split them, and settle what the settings leave to the table."""

    @abstractmethod
    def features(self, training: Any, names: Sequence[str]) -> list[Feature]: ...

    @abstractmethod
    def fit(self, rows: Any, types: Sequence[str], settings: Any) -> Classifier: ...

    @abstractmethod
    def assess(self, classifier: Any, rows: Any, mistakes: int | None) -> scoring.Scored: ...

    @abstractmethod
    def labelled_rows(self, classifier: Any, source: Any) -> Table:
        """Load rows to score, with their columns parsed and their labels spelt as the model's."""


class PlainTables(Subject):
    def settings(
        self,
        model: str,
        features: Names | None,
        types: Names | None,
        source: TableSource,
        tune: bool | None,
        seed: int,
        products: bool = False,
    ) -> Settings:
        if (model := parse_model(model)) == DUAL:
            raise no_pairs()
        typed = split_names(REST if features is None else features)
        if not typed:
            raise PokeclassError(f"No features were given. Try {option('features', REST)}.")
        chosen = tuple(
            REST if n.lower() == REST else user_column(user_header(n) or n) for n in typed
        )
        return Settings(
            model, chosen, parse_types(types or "all"), source, tune, seed=seed, products=products
        )

    def select(self, settings: Settings) -> Selection[Table, Settings]:
        # Imported here, since pandas is slow to load and typed-in values do without it.
        from pokeclass.table.loading import load_for_training

        assert isinstance(settings.source, TableSource)
        loaded = load_for_training(settings.source, settings.features)
        rows = loaded.rows
        _check_split(rows, loaded.source)
        if not (features := tuple(loaded.features)):
            raise PokeclassError(f"No feature is left after {option('drop')}. Keep at least one.")
        labels = rows.naming.in_order(rows.labels.tolist())
        types = {rows.naming.choose_type(name, labels): None for name in settings.types or ()}
        settings = replace(settings, source=loaded.source, features=features)
        columns = filter(user_header, rows.columns)
        return select(rows, settings, list(types), columns, loaded.declared)

    def features(self, training: Table, names: Sequence[str]) -> list[Feature]:
        return [learn_own_feature(name, training) for name in names]

    def fit(self, rows: Table, types: Sequence[str], settings: Settings) -> Classifier:
        return fitting.fit(rows, types, settings, self.features(rows, settings.features))

    def assess(self, classifier: Classifier, rows: Table, mistakes: int | None) -> scoring.Scored:
        return scoring.assess(classifier, rows, mistakes)

    def labelled_rows(self, classifier: Classifier, source: TableSource) -> Table:
        rows = rows_for(classifier, source, is_scored=True)
        _check_split(rows, source)
        return rows


def _check_split(rows: Table, source: Source) -> None:
    if isinstance(source.split, int) and not any(isinstance(n, int) for n in rows.ids()):
        raise PokeclassError(
            f"{rows.source} has no ID column of whole numbers to split at {source.split}. "
            f"Give a share, such as {option('split', '30%')}."
        )
