"""Look inside a classifier. `None` stands for the built-in model."""

from typing import Any

from pokeclass.answers.draws import Draws, draw
from pokeclass.answers.likelihood import Likelihood, likelihood_of
from pokeclass.answers.parameters import Parameters, parameters_of
from pokeclass.answers.predicting import Stats
from pokeclass.answers.reasons import Reasons, reasons
from pokeclass.api.arguments import ColumnMap, Data, public
from pokeclass.api.asking import source_for, subjects
from pokeclass.classifier.builtin import builtin
from pokeclass.classifier.fitted import Fitted
from pokeclass.messages import PokeclassError, option


@public()
def explain(
    classifier: Fitted | None,
    pokemon: int | str | None = None,
    *,
    stats: Stats | None = None,
    against: str | None = None,
    data: "Data | None" = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Reasons:
    """Why one Pokémon, or one stat line, gets its answer and not the runner-up, or `against`."""
    fitted = classifier or builtin()
    row, *others = subjects(fitted, pokemon or (), stats, None, data, columns, encoding)
    if others or len(row) > 1:
        raise PokeclassError(
            f"One Pokémon is explained at a time. Give a name or {option('stats')}."
        )
    return reasons(fitted, row, against)


@public()
def parameters(classifier: Fitted | None) -> Parameters:
    """What a classifier has learned, in the data's own units."""
    return parameters_of(classifier or builtin())


@public()
def likelihood(
    classifier: Fitted | None,
    type: str,
    *,
    mean: Any = None,
    covariance: Any = None,
    data: "Data | None" = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Likelihood:
    """How likely a type's training rows are under a Gaussian of your choice, and under the best."""
    fitted = classifier or builtin()
    source = source_for(fitted, data, columns, encoding)
    return likelihood_of(fitted, source, type, mean, covariance)


@public()
def sample(classifier: Fitted | None, type: str, n: int = 5, *, seed: int = 0) -> Draws:
    """Draw `n` stat lines of one type from a generative classifier."""
    return draw(classifier or builtin(), type, n, seed)
