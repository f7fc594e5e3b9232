"""The public functions and results. The commands call these and nothing below them.

An argument means what the option of the same name does.
"""

from pokeclass.answers.draws import Draws
from pokeclass.answers.likelihood import Likelihood
from pokeclass.answers.parameters import Parameters
from pokeclass.answers.ranking import Attack, Prediction, Typing
from pokeclass.answers.reasons import Reasons
from pokeclass.api.asking import Answers, explain, likelihood, parameters, predict, sample
from pokeclass.api.battles import Matchups, matchup, scout
from pokeclass.api.classifiers import Classifier, Report, evaluate, load, save
from pokeclass.api.pictures import plot
from pokeclass.api.training import Comparison, compare, dataset, train
from pokeclass.battle.matchups import Matchup
from pokeclass.core.knobs import Descent
from pokeclass.experiments.scores import Evaluation, Score
from pokeclass.messages import PokeclassError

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
