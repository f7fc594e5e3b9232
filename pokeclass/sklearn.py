"""The lecture's models are offered here as a scikit-learn classifier; see docs/scikit-learn.md."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from inspect import currentframe
from traceback import walk_stack
from typing import Any, Self

import numpy as np
import pandas as pd

from pokeclass import defaults
from pokeclass.arguments import file_keywords, plain_argument
from pokeclass.core.arrays import Floats, row_blocks
from pokeclass.core.model import Generative, Linear
from pokeclass.core.models import MODELS, model_class
from pokeclass.core.posterior import log_sum_exp, softmax
from pokeclass.learn.classifier import Classifier, finite, refusing_overflow
from pokeclass.learn.model_rows import rows_for
from pokeclass.learn.settings import Settings, options_of, varied
from pokeclass.learn.subject import PlainTables
from pokeclass.messages import PokeclassError, count, needs_extra
from pokeclass.reporting import collecting_notes
from pokeclass.table.coded import Coded
from pokeclass.table.describing import table_of_numbers
from pokeclass.table.encoder import check_width
from pokeclass.table.rows import FRAME, Column, Table, user_column
from pokeclass.table.source import TableSource

try:
    from sklearn.base import BaseEstimator, ClassifierMixin  # type: ignore[import-untyped]
    from sklearn.utils import multiclass, validation  # type: ignore[import-untyped]
    from sklearn.utils.metaestimators import available_if  # type: ignore[import-untyped]
    from sklearn.utils.validation import validate_data  # type: ignore[import-untyped]
except ImportError as error:
    # Before 1.6, scikit-learn has no `validate_data`.
    _missing = needs_extra("pokeclass.sklearn", "sklearn", '"scikit-learn>=1.6"')
    raise ImportError(str(_missing)) from error

__all__ = ["PokeClassifier"]


class PokeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """This estimator fits a model as `pokeclass.train` does, and takes the same keywords.

    `X` is an array, or a DataFrame that may hold text and gaps. `priors` may also be a sequence in
    the order of `classes_`. A bare `threshold` is the probability of `classes_[1]`. The last axis
    of `coef_` and `means_` follows `columns_`, and `feature_importances_` the columns of `X`.
    """

    classes_: Column
    classifier_: Classifier
    notes_: list[str]

    def __init__(
        self,
        model: str = defaults.MODEL,
        *,
        tune: bool | None = None,
        shrinkage: float | None = None,
        l2: float | None = None,
        smoothing: float | None = None,
        priors: Any = None,
        products: bool = False,
        curves: bool = False,
        threshold: Any = None,
        seed: int = 0,
    ) -> None:
        self.model = model
        self.tune = tune
        self.shrinkage = shrinkage
        self.l2 = l2
        self.smoothing = smoothing
        self.priors = priors
        self.products = products
        self.curves = curves
        self.threshold = threshold
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803
        has_text = _has_text(X)
        with _as_value_errors(), collecting_notes() as notes:
            cells = self._checked(X, has_text, y=y)
            classes, codes = _classes_of(cells, y)
            names = np.array([str(each) or "''" for each in classes], dtype=object)
            settings = self._settings(_source_of(cells, y), classes, names)
            rows, settings = _training_rows(cells, codes, settings, has_text)
            rows = rows.with_columns(label=Coded(codes, names.tolist()))
            types = rows.naming.in_order(names)
            self.classifier_ = PlainTables().fit(rows, types, settings)
        self.classes_, self.notes_, self._has_text = classes, notes, has_text
        # A classifier has the positive class first, and scikit-learn has its classes sorted.
        self._order = [self.classifier_.types.index(name) for name in names]
        return self

    def predict(self, X: Any) -> Column:  # noqa: N803
        scores = self._scores(X)
        if self.classifier_.threshold is None:
            # Of equal scores, scikit-learn takes the first in `classes_`.
            return np.asarray(self.classes_[scores.argmax(axis=1)])
        places = np.argsort(self._order)
        return np.asarray(self.classes_[places[self.classifier_.decide(scores[:, places])]])

    def _gives_probabilities(self) -> bool:
        return self.model not in list(MODELS) or model_class(self.model).GIVES_PROBABILITIES

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:  # noqa: N803
        return softmax(self._scores(X))

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> Floats:  # noqa: N803
        scores = self._scores(X)
        return np.asarray(scores - log_sum_exp(scores)[:, None])

    def decision_function(self, X: Any) -> Floats:  # noqa: N803
        """Return the scores (n, k), or with two classes a lead (n,) that is 0 at the threshold."""
        scores = self._contrasted(self._scores(X).T)
        return scores[0] - self._threshold_log_odds() if len(scores) == 1 else scores.T

    @property
    def threshold_(self) -> float:
        """From this probability on, `classes_[1]` is the answer."""
        if len(self._fitted().types) != 2:
            raise AttributeError("A threshold needs two classes.")
        return float(1 / (1 + np.exp(-self._threshold_log_odds())))

    @property
    def columns_(self) -> list[str]:
        return [column.label for column in self._fitted().encoder.columns]

    @property
    def coef_(self) -> Floats:
        """The weights follow `columns_`, but scikit-learn's selectors index them by those of X.

        Where the two differ, a selector finds no `coef_`, and so uses `feature_importances_`.
        """
        weights = self._contrasted(self._linear().weights[self._order])
        if _is_selecting() and not self._has_the_columns_of_x():
            raise AttributeError(
                "A selector cannot use coef_, since the model's columns are not those of X: a "
                "category, a gap, a curve or a product adds some, and an ID is left out. Use "
                "feature_importances_, which follows X."
            )
        return weights

    @property
    def feature_importances_(self) -> Floats:
        """Each column's mean absolute contribution. A pair's is shared by its two columns."""
        classifier = self._fitted()
        if not (classifier.findings and classifier.findings.importance):
            raise AttributeError(f"{classifier.settings.model} has no contributions by feature.")
        inputs, importances = self._inputs(), np.zeros(self.n_features_in_)
        for places, log_odds in classifier.findings.importance.items():
            importances[[inputs[place] for place in places]] += log_odds / len(places)
        return importances

    @property
    def intercept_(self) -> Floats:
        return self._contrasted(self._linear().bias[self._order])

    @property
    def means_(self) -> Floats:
        return self._generative().means[self._order]

    @property
    def priors_(self) -> Floats:
        return self._generative().priors[self._order]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classifier_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def _checked(self, x: Any, has_text: bool, **target: Any) -> pd.DataFrame:
        """Return the cells under the training headers. Only `fit` gives a target."""
        cells = x
        if not (has_text and isinstance(x, pd.DataFrame) and x.size):
            cells = validation.check_array(
                x,
                accept_sparse="csr",
                dtype=object if has_text else float,
                ensure_all_finite="allow-nan",
                estimator=self,
                input_name="X",
            )
        validate_data(self, x, reset=bool(target), skip_check_array=True, **target)
        check_width(cells.shape[1])
        cells = pd.DataFrame(cells.toarray() if hasattr(cells, "toarray") else cells, copy=False)
        return cells.set_axis(self._headers(), axis=1).reset_index(drop=True)

    def _headers(self) -> list[str]:
        numbered = (f"x{n}" for n in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", numbered))

    def _inputs(self) -> list[int]:
        """Return the column of X that each of the model's features was read from."""
        source = self.classifier_.settings.source
        assert isinstance(source, TableSource)
        # Reading tidies the headers, but keeps their order, label last.
        places = {user_column(header): n for n, header in enumerate(source.headers[:-1])}
        return [places[feature.name] for feature in self.classifier_.encoder.features]

    def _has_the_columns_of_x(self) -> bool:
        inputs = self._inputs()
        own = [[inputs[place] for place in places] for places in self.classifier_.encoder.sources]
        return own == [[column] for column in range(self.n_features_in_)]

    def _threshold_log_odds(self) -> float:
        if (threshold := self.classifier_.threshold) is None:
            return 0.0
        is_of_positive = threshold.label == self.classifier_.types[self._order[1]]
        return threshold.log_odds if is_of_positive else -threshold.log_odds

    def _settings(self, source: TableSource, classes: Column, names: Column) -> Settings:
        given = self.get_params() | {
            "priors": _named_priors(self.priors, classes, names),
            "threshold": _by_name(self.threshold, classes, names),
        }
        plain = {k: plain_argument(k, v) for k, v in given.items() if v is not None}
        if (wanted := plain.get("threshold")) and not (wanted.label or wanted.measure):
            plain["threshold"] = wanted._replace(label=names[1])
        options = options_of(plain.get("model", ""), plain)
        return varied([PlainTables().settings(options, None, None, source)])[0]

    def _scores(self, x: Any) -> Floats:
        classifier = self._fitted()
        source = classifier.settings.source
        assert isinstance(source, TableSource)
        with _as_value_errors(), collecting_notes():
            cells = self._checked(x, self._has_text)
            if self._has_text:
                rows = rows_for(classifier, replace(source, **file_keywords(cells, None)), False)
            elif _is_encoded(x := cells.to_numpy(), classifier):
                with refusing_overflow():
                    return finite(classifier.matrix_scores(x))[:, self._order]
            else:
                rows = _number_rows(cells)
            return classifier.scores(rows)[:, self._order]

    def _contrasted(self, by_class: Floats) -> Floats:
        """Two classes are given as one row, which is positive for the second."""
        if len(by_class) != 2:
            return by_class
        # The two regressions of least squares mirror each other, so either is the whole story.
        is_mirrored = not self.classifier_.model.GIVES_PROBABILITIES
        return by_class[1:] if is_mirrored else by_class[1:] - by_class[:1]

    def _fitted(self) -> Classifier:
        validation.check_is_fitted(self)
        return self.classifier_

    def _linear(self) -> Linear:
        if linear := self._fitted().calibrated.linear():
            return linear
        raise AttributeError(f"{self.classifier_.settings.model} is not linear and has no weights.")

    def _generative(self) -> Generative:
        if isinstance(model := self._fitted().model, Generative):
            return model
        raise AttributeError(f"{self.classifier_.settings.model} fits no means or priors.")


@contextmanager
def _as_value_errors() -> Iterator[None]:
    """Code that is written for scikit-learn expects bad input to raise a ValueError."""
    try:
        yield
    except PokeclassError as error:
        raise ValueError(str(error)) from error


def _is_selecting() -> bool:
    """Tell whether a selector is among the callers. A user's `importance_getter` may be between."""
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in walk_stack(currentframe()))
    return any(module.startswith("sklearn.feature_selection") for module in modules)


def _has_text(x: Any) -> bool:
    """Tell whether the cells need reading, since they are not all plain numbers and NaN."""
    if isinstance(x, pd.DataFrame):
        return any(dtype.kind not in "biufc" for dtype in x.infer_objects().dtypes)
    cells = np.asarray(x)
    return cells.ndim == 2 and cells.dtype.kind in "OU" and _has_text(pd.DataFrame(cells))


def _classes_of(cells: pd.DataFrame, y: Any) -> tuple[Column, Column]:
    """Return the sorted classes, and each row's place among them."""
    # On its own, scikit-learn would turn pandas' nullable whole numbers into floats.
    labels = validation.column_or_1d(np.asarray(y), warn=True)
    validation.check_consistent_length(cells, labels)
    if gaps := int(pd.isna(labels).sum()):
        raise PokeclassError(f"y contains NaN or None in {count(gaps, 'row')}. Leave those out.")
    validation.assert_all_finite(labels, input_name="y")
    multiclass.check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise PokeclassError(f"y has only one class, {classes[0]}, and a classifier needs two.")
    return classes, codes


def _source_of(cells: pd.DataFrame, y: Any) -> TableSource:
    label = name if isinstance(name := getattr(y, "name", None), str) and name else "label"
    while label in cells:
        label += "'"
    category = tuple(cells.select_dtypes("category").columns)
    return TableSource(FRAME, label=label, category=category, headers=(*cells.columns, label))


def _training_rows(
    cells: pd.DataFrame, codes: Column, settings: Settings, has_text: bool
) -> tuple[Table, Settings]:
    """Return the rows, and the settings with the features that the rows turned out to have.

    The labels are read as numbers, so that reading can neither merge two classes nor drop one.
    """
    if not has_text:
        rows = _number_rows(cells)
        return rows, replace(settings, features=tuple(rows.columns))
    frame = cells.copy(deep=False)
    frame[settings.source.label] = codes
    source = replace(settings.source, **file_keywords(frame, None))
    _, rows, _, found = PlainTables().select(replace(settings, source=source))
    # A fitted estimator may be pickled, and should not hold the training rows.
    return rows, replace(found, source=replace(found.source, frame=None))


def _is_encoded(x: Floats, classifier: Classifier) -> bool:
    """Numbers with no gaps are the model's matrix already, unless it adds columns."""
    return x.shape[1] == len(classifier.encoder.columns) and not np.isnan(x.sum())


def _number_rows(cells: pd.DataFrame) -> Table:
    """Every column is kept, so that the weights line up with the columns of X."""
    if not cells.columns.is_unique:
        raise PokeclassError("Two columns of X have the same name. Rename one.")
    x = cells.to_numpy()
    if not x.flags.f_contiguous:
        # A table is read column by column. Turning it in blocks keeps the work in the cache.
        by_row, x = x, np.empty(x.shape, order="F")
        for rows in row_blocks(*x.shape):
            x[rows] = by_row[rows]
    return table_of_numbers(list(cells.columns), x, np.arange(len(cells)) + 1)


def _named_priors(priors: Any, classes: Column, names: Column) -> Any:
    """Turn shares that go by class, or by place in `classes_`, into shares that go by name."""
    if priors is None or isinstance(priors, str | Mapping | pd.Series):
        return _by_name(priors, classes, names)
    if np.shape(priors) != classes.shape:
        raise PokeclassError(f"priors is {priors}. Give a share for each of {len(names)} classes.")
    return dict(zip(names, priors, strict=True))


def _by_name(given: Any, classes: Column, names: Column) -> Any:
    """Turn a mapping's classes into their names, and leave anything else as it is."""
    if not isinstance(given, Mapping | pd.Series):
        return given
    name_of = dict(zip(classes, names, strict=True))
    return {name_of.get(label, str(label)): value for label, value in given.items()}
