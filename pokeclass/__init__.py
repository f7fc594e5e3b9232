"""Predict a Pokémon's type. The names in `__all__` are the public API; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pokeclass.answers.draws import Draws as Draws
    from pokeclass.answers.likelihood import Likelihood as Likelihood
    from pokeclass.answers.parameters import Parameters as Parameters
    from pokeclass.answers.prediction import Attack as Attack
    from pokeclass.answers.prediction import Prediction as Prediction
    from pokeclass.answers.prediction import Typing as Typing
    from pokeclass.answers.reasons import Reasons as Reasons
    from pokeclass.api.asking import Answers as Answers
    from pokeclass.api.asking import predict as predict
    from pokeclass.api.classifiers import Classifier as Classifier
    from pokeclass.api.classifiers import Report as Report
    from pokeclass.api.classifiers import evaluate as evaluate
    from pokeclass.api.classifiers import load as load
    from pokeclass.api.classifiers import save as save
    from pokeclass.api.explaining import explain as explain
    from pokeclass.api.explaining import likelihood as likelihood
    from pokeclass.api.explaining import parameters as parameters
    from pokeclass.api.explaining import sample as sample
    from pokeclass.api.matchups import Matchups as Matchups
    from pokeclass.api.matchups import matchup as matchup
    from pokeclass.api.pictures import plot as plot
    from pokeclass.api.scouting import scout as scout
    from pokeclass.api.training import Comparison as Comparison
    from pokeclass.api.training import compare as compare
    from pokeclass.api.training import dataset as dataset
    from pokeclass.api.training import train as train
    from pokeclass.battle.matchups import Matchup as Matchup
    from pokeclass.core.knobs import Descent as Descent
    from pokeclass.experiments.scores import Evaluation as Evaluation
    from pokeclass.experiments.scores import Score as Score
    from pokeclass.messages import PokeclassError as PokeclassError

__version__ = "1.1.0"

# Each module is loaded on first use: help needs no NumPy, and an answer nothing of training.
_MODULES = {
    "answers.draws": "Draws",
    "answers.likelihood": "Likelihood",
    "answers.parameters": "Parameters",
    "answers.prediction": "Attack Prediction Typing",
    "answers.reasons": "Reasons",
    "api.asking": "Answers predict",
    "api.scouting": "scout",
    "api.classifiers": "Classifier Report evaluate load save",
    "api.explaining": "explain likelihood parameters sample",
    "api.matchups": "Matchups matchup",
    "api.pictures": "plot",
    "api.training": "Comparison compare dataset train",
    "battle.matchups": "Matchup",
    "core.knobs": "Descent",
    "experiments.scores": "Evaluation Score",
    "messages": "PokeclassError",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'pokeclass' has no attribute {name!r}")
        return getattr(import_module(f"pokeclass.{_HOMES[name]}"), name)

    def __dir__():
        return __all__
