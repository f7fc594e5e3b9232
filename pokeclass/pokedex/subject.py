"""A dex hands over what is particular to it: families, second types, moves, and names of types."""

from collections.abc import Sequence

from pokeclass.defaults import DUAL
from pokeclass.game.dex import Dex, respelled
from pokeclass.game.features import learn_features
from pokeclass.game.loading import load
from pokeclass.game.schema import DexSource, stored_columns
from pokeclass.learn.settings import Options
from pokeclass.learn.subject import Subject
from pokeclass.names import Names
from pokeclass.pokedex.report import Report
from pokeclass.pokedex.scoring import DexOutcomes, judge
from pokeclass.table.kinds import Feature
from pokeclass.typings import fitting
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.selection import DexSelection, placing_columns, read_selection
from pokeclass.typings.settings import DexSettings, make_settings


class Dexes(Subject[DexSource, DexSettings, Dex, DexClassifier]):
    REPORT = Report

    def settings(
        self, options: Options, features: Names | None, types: Names | None, source: DexSource
    ) -> DexSettings:
        return make_settings(options, features, types, source)

    def select(self, settings: DexSettings) -> DexSelection:
        return read_selection(settings)

    def features(self, training: Dex, names: Sequence[str]) -> list[Feature]:
        return learn_features(training, names)

    def fit(self, rows: Dex, types: Sequence[str], settings: DexSettings) -> DexClassifier:
        return fitting.fit(rows, types, settings)

    def judge(self, classifier: DexClassifier, rows: Dex) -> DexOutcomes:
        return judge(classifier, rows)

    def labelled_rows(self, classifier: DexClassifier, source: DexSource) -> Dex:
        """`dual` has a fit for rows that lack whole columns, and the other models need them all."""
        settings = classifier.settings
        features = stored_columns(settings.features)
        required, wanted = ([], features) if settings.model == DUAL else (features, [])
        wanted = [*wanted, *placing_columns(settings.split)]
        dex = load(
            source, [*placing_columns(source.split), *required], wanted, settings.source.columns
        )
        return classifier.parse(respelled(dex, classifier.answer_types))
