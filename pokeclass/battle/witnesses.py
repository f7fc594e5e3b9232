"""One small model for each kind of thing that a player can see."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Generative
from pokeclass.core.models.naive_bayes import NaiveBayes
from pokeclass.core.models.tied import Tied
from pokeclass.core.posterior import log_scores
from pokeclass.core.training_set import CATEGORY, NUMBER
from pokeclass.dex.schema import LISTS, STATS
from pokeclass.dex.table import Dex
from pokeclass.features.encoder import check_width
from pokeclass.features.kinds import Lists, tally, vocabulary_of
from pokeclass.game.moves import known_moves

BODY = (*STATS, "height", "weight")
# Draws from one Pokémon resemble each other, so k of them are worth k / (1 + ρ (k − 1)).
_LIKENESS = 0.1
_SMOOTHING = 2.0


@dataclass(frozen=True)
class Witness:
    encode: Callable[[Dex], Floats]
    kinds: Ints
    model: type[Generative]
    knobs: Knobs

    def evidence(self, fitted: Generative, x: Floats) -> Floats:
        """(n, k): ln P(what was seen | type), up to a constant. Nothing seen gives zero."""
        scores = log_scores(fitted, x) - np.log(fitted.priors)
        if self.model is Tied:
            return scores
        return np.asarray(scores / (1 + _LIKENESS * (x.sum(axis=1, keepdims=True) - 1)))


def witnesses(rows: Dex) -> list[Witness]:
    """Those that the training rows have the columns for."""
    found = [_draws(rows, itemgetter(name)) for name in LISTS]
    found.append(_draws(rows, _kinds_of_moves))
    body = [name for name in BODY if name in rows.columns]
    found.append(
        Witness(
            lambda dex: np.column_stack([dex[name] for name in body]),
            np.full(len(body), NUMBER),
            Tied,
            Knobs(shrinkage=0.2),
        )
    )
    return [witness for witness in found if len(witness.kinds)]


def _draws(rows: Dex, read: Callable[[Dex], Lists]) -> Witness:
    """Each value seen is a draw from its type's distribution. Unseen values say nothing."""
    vocabulary = vocabulary_of(read(rows))
    check_width(len(vocabulary))
    kinds = np.full(len(vocabulary), CATEGORY)
    knobs = Knobs(smoothing=_SMOOTHING)
    return Witness(lambda dex: tally(read(dex), vocabulary), kinds, NaiveBayes, knobs)


def _kinds_of_moves(rows: Dex) -> Lists:
    """Lets a move that training never saw speak through its type."""
    return [
        tuple(f"{move.type} {'attack' if move.is_attack else 'status'}" for move in known_moves(m))
        for m in rows["moves"]
    ]
