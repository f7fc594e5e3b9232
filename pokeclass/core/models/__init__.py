"""One file for each model. `gaussian` and `discriminative` hold what two of them share."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pokeclass.core.model import Model

# Named rather than imported, so that listing the models does not load NumPy.
MODELS = {
    "separate": "separate.Separate",
    "tied": "tied.Tied",
    "naive-bayes": "naive_bayes.NaiveBayes",
    "logistic": "logistic.Logistic",
    "least-squares": "least_squares.LeastSquares",
}
# Not in the table, since it takes other inputs and predicts whole typings.
DUAL = "dual"


def model_class(name: str) -> "type[Model]":
    module, attribute = MODELS[name].split(".")
    found: type[Model] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found
