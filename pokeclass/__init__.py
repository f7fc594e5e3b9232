"""Predict a Pokémon's type. The names in `__all__` are the public API; see docs/python.md."""

# ruff: noqa: F403, F405
from typing import TYPE_CHECKING

__version__ = "1.1.0"
__all__ = [
    "Answers",
    "Attack",
    "Classifier",
    "Comparison",
    "Descent",
    "Draws",
    "Evaluation",
    "Likelihood",
    "Matchup",
    "Matchups",
    "Parameters",
    "PokeclassError",
    "Prediction",
    "Reasons",
    "Report",
    "Score",
    "Typing",
    "compare",
    "dataset",
    "evaluate",
    "explain",
    "likelihood",
    "load",
    "matchup",
    "parameters",
    "plot",
    "predict",
    "sample",
    "save",
    "scout",
    "train",
]

if TYPE_CHECKING:
    from pokeclass.api import *
else:
    # Loaded on first use, so that `pokeclass --help` starts without NumPy.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'pokeclass' has no attribute {name!r}")
        from pokeclass import api

        return getattr(api, name)

    def __dir__():
        return __all__
