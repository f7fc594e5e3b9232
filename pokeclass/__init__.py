"""Predict a Pokémon's type. The names in `__all__` are the public API; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from pokeclass.shortcuts import Shortcuts as _Shortcuts

if TYPE_CHECKING:
    from pokeclass.answers.answers import Answers as Answers
    from pokeclass.answers.explaining import Reasons as Reasons
    from pokeclass.answers.prediction import Prediction as Prediction
    from pokeclass.answers.prediction import Typing as Typing
    from pokeclass.api.datasets import dataset as dataset
    from pokeclass.api.inspecting import likelihood as likelihood
    from pokeclass.api.inspecting import parameters as parameters
    from pokeclass.api.inspecting import sample as sample
    from pokeclass.api.model_files import load as load
    from pokeclass.api.model_files import save as save
    from pokeclass.api.pictures import plot as plot
    from pokeclass.api.predicting import explain as explain
    from pokeclass.api.predicting import predict as predict
    from pokeclass.api.reviewing import review as review
    from pokeclass.api.training import compare as compare
    from pokeclass.api.training import evaluate as evaluate
    from pokeclass.api.training import train as train
    from pokeclass.battles.answers import Attack as Attack
    from pokeclass.battles.fight import Battle as Battle
    from pokeclass.battles.fight import battle as battle
    from pokeclass.battles.matchup import Matchup as Matchup
    from pokeclass.battles.matchup import Matchups as Matchups
    from pokeclass.battles.matchup import matchup as matchup
    from pokeclass.battles.scouting import scout as scout
    from pokeclass.battles.turn import Turn as Turn
    from pokeclass.core.knobs import Descent as Descent
    from pokeclass.learn.classifier import Classifier as Classifier
    from pokeclass.learn.evaluation import Evaluation as Evaluation
    from pokeclass.learn.evaluation import Score as Score
    from pokeclass.learn.likelihood import Likelihood as Likelihood
    from pokeclass.learn.parameters import Parameters as Parameters
    from pokeclass.learn.report import Comparison as Comparison
    from pokeclass.learn.report import Report as Report
    from pokeclass.learn.sampling import Draws as Draws
    from pokeclass.messages import PokeclassError as PokeclassError
    from pokeclass.reviews.result import Review as Review

__version__ = "3.0.0"

# Each module is loaded on first use: help needs no NumPy, and an answer nothing of training.
_MODULES = {
    "answers.answers": "Answers",
    "battles.fight": "Battle battle",
    "battles.turn": "Turn",
    "answers.explaining": "Reasons",
    "learn.likelihood": "Likelihood",
    "learn.parameters": "Parameters",
    "api.inspecting": "likelihood parameters sample",
    "battles.matchup": "Matchup Matchups matchup",
    "api.pictures": "plot",
    "api.predicting": "explain predict",
    "answers.prediction": "Prediction Typing",
    "battles.answers": "Attack",
    "reviews.result": "Review",
    "api.reviewing": "review",
    "learn.sampling": "Draws",
    "battles.scouting": "scout",
    "api.model_files": "load save",
    "api.training": "compare evaluate train",
    "api.datasets": "dataset",
    "learn.classifier": "Classifier",
    "core.knobs": "Descent",
    "learn.evaluation": "Evaluation Score",
    "learn.report": "Comparison Report",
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

    _Shortcuts.public = __getattr__
