"""From type probabilities to the attack that is expected to do the most damage."""

from collections.abc import Mapping

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.dex.table import Dex
from pokeclass.game.abilities import IMMUNITIES
from pokeclass.game.types import standard_types, type_chart
from pokeclass.names import key

# Training rows by first type and then by second type, which is "" for a single type.
Pairs = Mapping[str, Mapping[str, int]]

# Leaves room for a pairing that training never saw.
_UNSEEN_PAIR = 0.25
_EVIDENCE_POWER = 0.25


def chart_covers(pairs: Pairs) -> bool:
    """Whether most training rows have a standard type. Any other type takes normal damage."""
    rows = {name: sum(seconds.values()) for name, seconds in pairs.items()}
    return 2 * sum(rows.get(name, 0) for name in standard_types()) > sum(rows.values())


def expected_multipliers(probabilities: Floats, pairs: Pairs, rows: Dex) -> Floats:
    """(n, 18): each attacking type's multiplier, averaged over the first and the second type.

    Given first type i, the odds of second type j against none are their odds in training, times
    a root of how far the evidence has raised j above its prior.
    """
    types = list(pairs)
    chart = np.array([[row.get(t, 1.0) for row in type_chart().values()] for t in types])
    single = np.array([pairs[first].get("", 0) for first in types]) + 1.0
    dual = np.array([[pairs[first].get(second, 0) for second in types] for first in types])
    first_counts = single + dual.sum(axis=1)
    dual = (dual + _UNSEEN_PAIR) * (1 - np.eye(len(types)))
    evidence = (probabilities * first_counts.sum() / first_counts) ** _EVIDENCE_POWER

    expected = np.zeros((len(probabilities), chart.shape[1]))
    for first in range(len(types)):
        odds = evidence * dual[first] / single[first]
        from_second = (1 + odds @ chart) / (1 + odds.sum(axis=1, keepdims=True))
        expected += probabilities[:, [first]] * chart[first] * from_second
    return expected * _past_abilities(rows)


def _past_abilities(rows: Dex) -> Floats:
    """(n, 18): the chance that no ability stops the attack, if each one listed is as likely."""
    places = {key(name): standard_types().index(t) for name, t in IMMUNITIES.items()}
    chances = np.ones((len(rows), len(standard_types())))
    for row, abilities in enumerate(rows["abilities"]):
        for ability in abilities:
            if (place := places.get(key(ability))) is not None:
                chances[row, place] -= 1 / len(abilities)
    return chances
