"""Look into a classifier: its parameters, its Gaussians, and new rows drawn from it."""

from typing import Any, Unpack

from pokeclass.api.subjects import in_its_game, plain_source, source_for, subject_of
from pokeclass.arguments import GameName, RowKeywords, public
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.likelihood import Likelihood, likelihood_of
from pokeclass.learn.parameters import Parameters, parameters_of
from pokeclass.learn.recognising import training_part
from pokeclass.learn.sampling import Draws, draw
from pokeclass.table.rows import Table


@public()
def parameters(classifier: Classifier | None, *, game: "GameName | None" = None) -> Parameters:
    """Return what a classifier has learned, in the data's own units."""
    return parameters_of(in_its_game(classifier, {"game": game})[0])


@public()
def likelihood(
    classifier: Classifier | None,
    type: str,
    *,
    mean: Any = None,
    covariance: Any = None,
    **table: Unpack[RowKeywords],
) -> Likelihood:
    """Score a type's training rows under a Gaussian of your choice, and under the best.

    Whichever of the mean and the covariance is not chosen is the best one.
    """
    fitted, keywords = in_its_game(classifier, table)
    source = source_for(fitted, keywords)

    def training_rows() -> Table:
        return training_part(fitted, subject_of(source).labelled_rows(fitted, source))

    return likelihood_of(fitted, type, training_rows, mean, covariance)


@public()
def sample(
    classifier: Classifier | None,
    type: str,
    n: int = 5,
    *,
    seed: int = 0,
    game: "GameName | None" = None,
) -> Draws:
    """Draw `n` rows of one type from a generative classifier."""
    classifier, _ = in_its_game(classifier, {"game": game})
    if plain_source(classifier):
        return draw(classifier, type, n, seed)
    from pokeclass.pokedex.sampling import draw_stats

    return draw_stats(classifier, type, n, seed)
