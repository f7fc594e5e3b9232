"""In a game, a saved classifier answers, or else the built-in one is made to fit."""

from dataclasses import replace

import numpy as np

from pokeclass.core.model import Generative
from pokeclass.defaults import DUAL, FEATURE_SETS
from pokeclass.game.bundled import dex_of
from pokeclass.game.features import within
from pokeclass.game.rules import Game
from pokeclass.game.schema import DexSource
from pokeclass.learn.summary import ColumnSummary
from pokeclass.messages import PokeclassError, count, on_command_line, option
from pokeclass.reporting import note
from pokeclass.table import marks
from pokeclass.table.encoder import Encoder
from pokeclass.typings.builtin import builtin
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.dual_classifier import DualClassifier
from pokeclass.typings.settings import DexSettings


def in_game(classifier: DexClassifier | None, game: object) -> DexClassifier:
    """`None` is the built-in model, and the classifier's own game."""
    assert game is None or isinstance(game, Game)
    if classifier:
        return classifier if game is None else _agreeing(classifier, game)
    if game is None or game.is_latest:
        note("The built-in model answers: dual on full, national.")
        return builtin()
    if not game.is_shipped:
        return refitted(DexSource(game.dex, game=game))
    note(f"The built-in model answers, held to the rules of {game.name}.")
    return _within(builtin(), game)


def adapting_settings(source: DexSource) -> DexSettings:
    return DexSettings(
        DUAL,
        FEATURE_SETS["full"],
        None,
        source,
        tune=False,
        has_default_features=True,
        always_adapts=True,
    )


def refitted(source: DexSource) -> DexClassifier:
    """Fit from the built-in model's shared weights alone, so no official twin leaks its typing."""
    # Imported here, since an answer in an official game needs nothing of training.
    from pokeclass.typings.fitting import fit
    from pokeclass.typings.selection import read_selection

    types, rows, _, settings = read_selection(adapting_settings(source))
    note(f"The built-in model was fitted again to {count(len(rows), 'row')} of {source.game.name}.")
    return fit(rows, types, settings)


def _agreeing(classifier: DexClassifier, game: Game) -> DexClassifier:
    """Take the game as it is now, since its designer may have added moves and species."""
    own = classifier.game
    has_same_types = (own.types, own.generation) == (game.types, game.generation)
    if not has_same_types or (own.name != game.name and _contents(own) != _contents(game)):
        then = " as it was then, with other types" if own.name == game.name else ""
        given = option("game") + " or POKECLASS_GAME" * on_command_line.get()
        raise PokeclassError(
            f"The model was trained in {own.name}{then}, but {given} says {game.name}. "
            f"Train one in {game.name}, drop that, or use {option('builtin', True)}."
        )
    source = classifier.settings.source
    source = replace(source, game=game, data=game.dex if source.data == own.dex else source.data)
    return replace(classifier, settings=replace(classifier.settings, source=source))


def _contents(game: Game) -> object:
    """A folder that was renamed or copied still has these."""
    return game.chart, game.moves, [(each.name, each.types, each.stats) for each in game.species]


def _within(model: DualClassifier, game: Game) -> DualClassifier:
    """Fitting again would triple the time of an answer, so a generation keeps the weights."""
    encoder = Encoder(tuple(within(feature, game) for feature in model.encoder.features))
    columns = np.isin([c.label for c in model.encoder.columns], [c.label for c in encoder.columns])
    types, training = np.isin(model.types, game.types), model.training
    assert isinstance(model.model, Generative)
    tied = model.model.marginal(columns)
    tied = replace(
        tied, priors=tied.priors[types] / tied.priors[types].sum(), means=tied.means[types]
    )
    dex = dex_of(game)
    earlier = dex.take(dex["id"] < model.settings.split)
    training = replace(
        training,
        pairs={
            first: {second: n for second, n in seconds.items() if second in ("", *game.types)}
            for first, seconds in training.pairs.items()
            if first in game.types
        },
        correct=0,
        spread=ColumnSummary(
            **{k: tuple(np.array(v)[columns].tolist()) for k, v in vars(training.spread).items()}
        ),
        means=tuple(map(tuple, tied.means.tolist())),
        # Its species were trained on as they are today, even those whose type was another then.
        packed_marks=marks.as_bytes(marks.distinct(earlier.marks_by_identity(()))),
    )
    settings = replace(
        model.settings, source=replace(model.settings.source, data=game.dex, game=game)
    )
    return DualClassifier(
        settings, encoder, model.knobs, model.tuned, training, tied, model.dual.within(game)
    )
