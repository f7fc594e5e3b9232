"""Predict a Pokémon's type. The names in `__all__` are the public API; see docs/python.md."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pokeclass.api import (
        Answers,
        Classifier,
        Descent,
        PokeclassError,
        Report,
        evaluate,
        explain,
        load,
        parameters,
        predict,
        sample,
        save,
        scout,
        train,
    )

__version__ = "1.0.0"
__all__ = [
    "Answers",
    "Classifier",
    "Descent",
    "PokeclassError",
    "Report",
    "evaluate",
    "explain",
    "load",
    "parameters",
    "predict",
    "sample",
    "save",
    "scout",
    "train",
]

if not TYPE_CHECKING:
    # Loaded on first use, so that `pokeclass --help` starts without NumPy.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'pokeclass' has no attribute {name!r}")
        from pokeclass import api

        return getattr(api, name)

    def __dir__():
        return __all__
