"""One function for each job. Arguments mean what the options of the same name do."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from pokeclass import builtin, explanation, prediction, sampling
from pokeclass.answers import Answers
from pokeclass.classifier import Classifier
from pokeclass.core.knobs import Descent
from pokeclass.dex.cells import distinct, typed_measure, typed_stats
from pokeclass.dex.schema import Source
from pokeclass.dex.table import Dex
from pokeclass.experiments import Report, run_all, score_saved
from pokeclass.messages import PokeclassError
from pokeclass.modelfile import load, save
from pokeclass.prediction import Stats
from pokeclass.settings import (
    DEFAULT_DATA,
    DEFAULT_FEATURES,
    DEFAULT_MODEL,
    DEFAULT_SPLIT,
    DEFAULT_TYPES,
    Names,
    make_settings,
    make_source,
    split_names,
    with_strengths,
)

__all__ = ["Answers", "Classifier", "Descent", "PokeclassError", "Report", "load", "save"]

Data = str | os.PathLike[str]
ColumnMap = Mapping[str, Names]


def train(
    *,
    model: str = DEFAULT_MODEL,
    features: Names = DEFAULT_FEATURES,
    types: Names = DEFAULT_TYPES,
    data: Data = DEFAULT_DATA,
    split: int | None = DEFAULT_SPLIT,
    tune: bool | None = None,
    shrinkage: float | None = None,
    l2: float | None = None,
    descent: Descent | None = None,
    cv: int | None = None,
    seed: int = 0,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Report:
    """Fit one model and test it. The report's `classifier` is the model; nothing is saved."""
    source = make_source(data, columns, encoding)
    settings = make_settings(model, features, types, source, split, tune, seed)
    runs = with_strengths([replace(settings, descent=descent)], shrinkage=shrinkage, l2=l2)
    return run_all(runs, cv)[0]


def evaluate(
    classifier: Classifier,
    *,
    data: Data | None = None,
    split: int | Literal["own"] | None = "own",
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Report:
    """Score a classifier without refitting. `split=None` scores every row."""
    source = _source_for(classifier, data, columns, encoding)
    return score_saved(classifier, source, classifier.settings.split if split == "own" else split)


def predict(
    classifier: Classifier | None,
    *pokemon: int | str,
    stats: Stats | None = None,
    file: Data | None = None,
    data: Data | None = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Answers:
    """Type probabilities for numbers, names, stats or a file. `None` is the built-in model."""
    return prediction.answer(*_subjects(classifier, pokemon, stats, file, data, columns, encoding))


def explain(
    classifier: Classifier | None,
    pokemon: int | str | None = None,
    *,
    stats: Stats | None = None,
    data: Data | None = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> explanation.Reasons:
    """Why one Pokémon, or one stat line, gets its answer."""
    if pokemon is not None and stats is not None:
        raise PokeclassError("One Pokémon is explained at a time. Give a name or --stats.")
    queries = [] if pokemon is None else [pokemon]
    return explanation.reasons(
        *_subjects(classifier, queries, stats, None, data, columns, encoding)
    )


def parameters(classifier: Classifier | None) -> explanation.Parameters:
    """What a classifier has learned, in the data's own units."""
    classifier, _, notes = _or_builtin(classifier)
    return explanation.parameters(classifier, notes)


def sample(
    classifier: Classifier | None, type: str, n: int = 5, *, seed: int = 0
) -> sampling.Draws:
    """Draw `n` stat lines of one type from a generative classifier."""
    classifier, _, notes = _or_builtin(classifier)
    return sampling.draw(classifier, type, n, seed, notes)


def scout(
    *,
    moves: Names = (),
    ability: Names = (),
    stats: Stats | None = None,
    color: str | None = None,
    height: float | str | None = None,
    weight: float | str | None = None,
    egg_groups: Names = (),
    file: Data | None = None,
    data: Data = "national",
    split: int | None = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Answers:
    """Likely types and the best attacks, from any mix of what was seen or from a file of rows."""
    from pokeclass.dex.reader import read
    from pokeclass.scouting import OBSERVABLE, Scout

    lists = {"moves": moves, "abilities": ability, "color": color, "egg_groups": egg_groups}
    measures = {"height": height, "weight": weight}
    seen: dict[str, object] = {
        **{name: items for name, v in lists.items() if (items := distinct(split_names(v or ())))},
        **{name: typed_measure(v, name) for name, v in measures.items() if v is not None},
        **({} if stats is None else typed_stats(stats)),
    }
    if bool(seen) == (file is not None):
        raise PokeclassError(
            "Give either what was seen (such as --move surf --ability torrent) or --file."
        )
    notes: list[str] = []
    if file is None:
        trained = Scout.train(make_source(data, columns, encoding), split, notes)
        return trained.answer(Dex.typed_in(seen), notes)
    source = make_source(file, columns, encoding)
    rows = read(source, notes, wanted=OBSERVABLE)
    trained = Scout.train(make_source(data, None, None), split, notes, source.columns)
    return trained.answer(rows, notes)


def _or_builtin(classifier: Classifier | None) -> tuple[Classifier, Dex | None, list[str]]:
    return (classifier, None, []) if classifier else (*builtin.fit_builtin(), [builtin.NOTE])


def _source_for(
    classifier: Classifier, data: Data | None, columns: ColumnMap | None, encoding: str | None
) -> Source:
    own = classifier.settings.source
    source = make_source(own.data if data is None else data, columns, encoding)
    is_own = os.path.realpath(source.data) == os.path.realpath(own.data)
    return replace(source, data=own.data, encoding=encoding or own.encoding) if is_own else source


def _subjects(
    classifier: Classifier | None,
    pokemon: Sequence[int | str],
    stats: Stats | None,
    file: Data | None,
    data: Data | None,
    columns: ColumnMap | None,
    encoding: str | None,
) -> tuple[Classifier, Dex, list[str]]:
    classifier, loaded, notes = _or_builtin(classifier)
    # The layout options describe the file if there is one, and otherwise the data.
    rows = None if file is None else _source_for(classifier, file, columns, encoding)
    source = _source_for(classifier, data, *((None, None) if rows else (columns, encoding)))
    queries = [str(query) for query in pokemon]
    subjects = prediction.gather(classifier, notes, queries, source, stats, rows, loaded)
    return classifier, subjects, notes
