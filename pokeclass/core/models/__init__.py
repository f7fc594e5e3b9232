"""Each model has one file. `gaussian` and `discriminative` hold what two of them share."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pokeclass.core.model import Model

# They are named rather than imported, so that listing the models does not load NumPy.
MODELS = {
    "separate": "separate.Separate",
    "tied": "tied.Tied",
    "naive-bayes": "naive_bayes.NaiveBayes",
    "logistic": "logistic.Logistic",
    "least-squares": "least_squares.LeastSquares",
}


# Each model is these arrays, whose axes run over k classes and d columns.
ARRAYS = {
    "separate": {"priors": "k", "means": "kd", "rows": "", "covariances": "kdd"},
    "tied": {"priors": "k", "means": "kd", "rows": "", "covariance": "dd"},
    "naive-bayes": {"priors": "k", "means": "kd", "variances": "kd", "kinds": "d"},
    "logistic": {"weights": "kd", "bias": "k"},
    "least-squares": {"weights": "kd", "bias": "k"},
}


def model_class(name: str) -> "type[Model]":
    module, attribute = MODELS[name].split(".")
    found: type[Model] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found
