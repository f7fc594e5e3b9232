"""Show every constant that a search chose beside its neighbours. Name parts to run only those.

Only rows below 400 are read. The loss is the held-out log loss after one temperature, with whole
families held out. A difference under 0.01 is noise, and then the simpler choice stands.
"""

import sys
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np

from pokeclass.battles import scout, sightings
from pokeclass.battles.scouting import scouted
from pokeclass.core.calibration import fit_temperature
from pokeclass.defaults import FEATURE_SETS
from pokeclass.game import move_features as moves
from pokeclass.game.dex import as_column
from pokeclass.learn.selection import held_out
from pokeclass.learn.tuning import both_types
from pokeclass.typings import chances as typings
from pokeclass.typings import clues, dual
from pokeclass.typings import model as typing_model
from pokeclass.typings import move_rule as rule
from pokeclass.typings.builtin import BUILTIN_SETTINGS
from pokeclass.typings.fitting import fit
from pokeclass.typings.selection import read_selection
from tests.benchmarks import battles
from tests.benchmarks.timing import header

TYPES, ROWS, *_ = read_selection(BUILTIN_SETTINGS)


def _folds(count, seeds=(0,)):
    first = both_types(ROWS, TYPES)[0]
    return [held for seed in seeds for held in held_out(ROWS.fold_groups(), first, count, seed)]


def _truth(rows, types):
    first, second = both_types(rows, types)
    return typings.typing_numbers(len(types))[first, np.where(second < 0, first, second)]


def _loss(chances, truth):
    return fit_temperature(np.log(np.vstack(chances) + 1e-300), np.concatenate(truth))


def _constant(module, name, *values):
    for value in values:
        yield f"`{name}` {getattr(module, name)} → {value}", patch.object(module, name, value)


def _recipe_changes(name, recipe):
    for field in ("freedom", "same_type_freedom"):
        for value in (
            getattr(recipe, field) * factor for factor in (0.5, 2) if getattr(recipe, field)
        ):
            yield f"{name}: {field} {value:g}", recipe._replace(**{field: value})
    for part in recipe.columns:
        yield (
            f"{name}: no own {part}",
            recipe._replace(columns=tuple(p for p in recipe.columns if p != part)),
        )
    for clue in recipe.shared:
        yield (
            f"{name}: no {clue}",
            recipe._replace(shared=tuple(c for c in recipe.shared if c != clue)),
        )


def _table(titles, measure, *variants):
    header("change", *titles)
    for label, change in (("none", patch.dict({})), *variants):
        with change:
            print(f"| {label} | " + " | ".join(f"{x:.3f}" for x in measure()) + " |", flush=True)


def _classifier(**changes):
    """The fit is untuned, so that each variant differs in its one constant alone."""
    settings = replace(BUILTIN_SETTINGS, **{"tune": False} | changes)

    def measure(asked=ROWS):
        chances, truth, firsts, first_truth = [], [], [], []
        for held in _folds(5, seeds=(0, 1)):
            fitted, rows = fit(ROWS.take(~held), TYPES, settings), asked.take(held)
            # Every type is some row's second, so the folds agree on the order of the types.
            fitted = replace(fitted, knobs=replace(fitted.knobs, temperature=5.0))
            belief = fitted.believe(rows)
            chances.append(belief.typings.chances)
            truth.append(_truth(rows, TYPES))
            firsts.append(belief.typings.first)
            first_truth.append(both_types(rows, TYPES)[0])
        right = np.vstack(chances).argmax(axis=1) == np.concatenate(truth)
        return _loss(chances, truth)[1], right.mean(), _loss(firsts, first_truth)[1]

    return ("typing loss", "exact typing", "first type loss"), measure


def dual_model():
    recipes = [
        (label, patch.dict(clues.RECIPES, {name: changed}))
        for name, recipe in clues.RECIPES.items()
        if name != "flag"
        for label, changed in _recipe_changes(name, recipe)
    ]
    with patch(
        "pokeclass.typings.dual_fitting.subsets",
        lambda features, _: [tuple(f.name for f in features)],
    ):
        _table(
            *_classifier(),
            *recipes,
            *_constant(moves, "COMMON_TYPE_WEIGHT", 0.2, 1),
            *_constant(dual, "PAIR_L2", 0.5, 5),
            *_constant(dual, "BIAS_L2", 0.1, 1),
            *_constant(dual, "ORDER_L2", 1, 10),
            *_constant(dual, "ORDER_SHARED_L2", 3, 30),
            *_constant(dual, "ORDER_BIAS_L2", 0.05, 1),
        )


def stubs():
    """The rows have whole lists of taught moves, and then ten of each list."""
    titles, measure = _classifier()
    _table(titles, measure, *_constant(typing_model, "UNFINISHED_LIST_SHARE", 0.0, 0.2, 0.6))
    ten = as_column("moves", [moves[:10] for moves in ROWS["taught_moves"]])
    cut_short = ROWS.with_columns(taught_moves=ten)
    _table(
        titles, partial(measure, cut_short), *_constant(typing_model, "UNFINISHED_LIST_SHARE", 0.0)
    )


def first_type_models():
    with patch("pokeclass.learn.training.Training.tune", lambda *_: {"second_type_weight": 0.5}):
        _table(
            *_classifier(model="tied", features=FEATURE_SETS["profile"], shrinkage=0.6, tune=True),
            *_constant(moves, "STATUS_WEIGHT", 0.25, 1),
            *_constant(moves, "STRONGEST_WEIGHT", 1, 2),
            *_constant(typings, "UNSEEN_PAIR", 0.1, 1),
            *_constant(typings, "EVIDENCE_POWER", 0.1, 0.5),
        )


def move_rule():
    def measure():
        one, other = rule.by_move_rule(ROWS, None)
        exact = typings.typing_numbers(len(TYPES))[one, other] == _truth(ROWS, TYPES)
        return exact.mean(), (one == both_types(ROWS, TYPES)[0]).mean()

    _table(
        ("exact typing", "first type"),
        measure,
        *_constant(rule, "COMMON_TYPE_VOTE", 0.2, 0.5),
        *_constant(rule, "SECOND_TYPE_SHARE", 0.4, 0.6, 0.7),
    )


def measure_scout(folds=None):
    kinds = (
        lambda rows, seed: battles.level_up_sightings(rows, 4, seed),
        battles.set_sightings,
        lambda rows, seed: battles.level_up_sightings(rows, 99, seed),
    )
    results = [([], [], []) for _ in kinds]
    for held in folds or _folds(3):
        fitted = scout.Scout.fit(ROWS.take(~held), TYPES)
        for kind, (chances, truth, hits) in zip(kinds, results, strict=True):
            for seed in range(6):
                rows, seen = kind(ROWS.take(held), seed)
                chances.append(fitted.typings(seen).chances)
                truth.append(_truth(rows, TYPES))
                hits.append(
                    battles.figures(rows, scouted(fitted, seen, None).predictions)[
                        "super effective"
                    ]
                )
    return [x for chances, truth, hits in results for x in (*_loss(chances, truth), np.mean(hits))]


def scouting():
    seen, measures = ("4 moves", "a set", "all moves"), ("temperature", "loss", "super effective")
    knobs = [{"l2": 2}, {"l2": 15}, {"shared_l2": 15}]
    _table(
        [f"{kind}: {measure}" for kind in seen for measure in measures],
        measure_scout,
        *(
            (label, patch.object(scout, "SEEN_MOVES", r))
            for label, r in _recipe_changes("moves", scout.SEEN_MOVES)
        ),
        *((str(k), patch.object(scout, "KNOBS", replace(scout.KNOBS, **k))) for k in knobs),
        *_constant(scout, "PAIR_L2", 6, 50),
        *_constant(scout, "WHOLE_ROWS_PER_SPECIES", 1.5, 6),
        *_constant(sightings, "CHANCE_OF_ABILITY", 0.2),
        *_constant(sightings, "SET_MOVES", (1, 2, 3, 4, 4) * 2, (1, 2, 3, 4, 4) * 8),
    )


def _generations():
    """Hold out each of Generations II and III from those before it."""
    return [
        (ROWS.take(ROWS["id"] < start), ROWS.take((ROWS["id"] >= start) & (ROWS["id"] < end)))
        for start, end in ((152, 252), (252, 400))
    ]


def temperatures():
    """Show the factor by which held-out rows would change the temperature. At 1 it is right."""
    plans = {
        "random families": [(ROWS.take(~held), ROWS.take(held)) for held in _folds(4)],
        "later generations": _generations(),
    }
    counts = (0, 1, 2, 4, 8, 99)
    header("held out", *(f"scout, {n} moves" for n in counts), "scout, traits alone", "`dual`")
    for title, plan in plans.items():
        results = [([], []) for _ in range(len(counts) + 2)]
        for train, held in plan:
            fitted, dual_fit = scout.Scout.fit(train, TYPES), fit(train, TYPES, BUILTIN_SETTINGS)
            seen = [[battles.level_up_sightings(held, n, s)[1] for s in range(10)] for n in counts]
            seen.append([held.with_columns(moves=as_column("moves", [()] * len(held)))])
            beliefs = [list(map(fitted.typings, draws)) for draws in seen]
            beliefs.append([dual_fit.believe(held).typings])
            for (chances, truth), draws, types in zip(
                results, beliefs, [TYPES] * len(seen) + [dual_fit.typing_types], strict=True
            ):
                chances += [draw.chances for draw in draws]
                truth += [_truth(held, types)] * len(draws)
        print(f"| {title} | " + " | ".join(f"{_loss(*r)[0]:.2f}" for r in results) + " |")


if __name__ == "__main__":
    sections = {
        s.__name__: s
        for s in (dual_model, stubs, first_type_models, move_rule, scouting, temperatures)
    }
    for name in sys.argv[1:] or sections:
        sections[name]()
