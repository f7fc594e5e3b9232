"""Name an unknown Pokémon's likely types from the little that was seen of it.

ln P(type | seen) = t₀ ln P(type) + Σ t_m ln P(seen_m | type), over the witnesses m. They overlap,
so each gets a trust t_m, fitted on simulated sightings of training Pokémon held out in turn.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pokeclass.answers.predictions import note_extrapolation
from pokeclass.answers.ranking import Prediction, assemble, best_attacks, rank
from pokeclass.battle.sightings import glimpse
from pokeclass.battle.witnesses import BODY, Witness, witnesses
from pokeclass.classifier.hashes import name_hashes
from pokeclass.classifier.labelled import Labelled, count_pairs, families, held_out
from pokeclass.classifier.selection import placing_columns, select
from pokeclass.classifier.settings import Settings
from pokeclass.classifier.tuning import FOLDS
from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.calibration import fit_trust
from pokeclass.core.model import Generative
from pokeclass.core.posterior import softmax
from pokeclass.dex.loading import load
from pokeclass.dex.schema import LISTS, Columns, Source
from pokeclass.dex.table import Dex
from pokeclass.features.encoder import feature_named
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note

OBSERVABLE = (*BODY, *LISTS)
_SECOND_TYPE_WEIGHT = 0.3
_SEED = 0


@dataclass(frozen=True)
class Panel:
    """The witnesses, fitted."""

    witnesses: Sequence[Witness]
    models: Sequence[Generative]
    present: Ints  # the types that the models' classes stand for

    @classmethod
    def fit(cls, witnesses: Sequence[Witness], examples: Sequence[Labelled]) -> "Panel":
        models = []
        for witness, its_examples in zip(witnesses, examples, strict=True):
            samples, present = its_examples.weighted(_SECOND_TYPE_WEIGHT)
            models.append(witness.model.fit(samples, witness.knobs)[0])
        return cls(witnesses, models, present)

    def testimony(self, seen: Sequence[Floats], classes: int) -> Floats:
        """(1 + witnesses, n, classes): the log priors, then each witness's evidence."""
        sources = np.zeros((1 + len(seen), len(seen[0]), classes))
        sources[0][:, self.present] = np.log(self.models[0].priors)
        for m, (witness, model) in enumerate(zip(self.witnesses, self.models, strict=True)):
            sources[1 + m][:, self.present] = witness.evidence(model, seen[m])
        return sources


@dataclass(frozen=True)
class Scout:
    rows: Dex
    types: list[str]
    panel: Panel
    trust: Floats

    @classmethod
    def train(cls, source: Source, split: int | None, shared: Columns = ()) -> "Scout":
        """`shared` is the --column mapping of another file, used here where its headers occur."""
        dex = load(source, placing_columns(split), OBSERVABLE, shared)
        body = tuple(name for name in BODY if name in dex.columns)
        types, rows, _ = select(dex, Settings("tied", body, None, source, split, True))
        if not (called := witnesses(rows)):
            raise PokeclassError(
                f"{source.data} has nothing to scout by. Give other {option('data')}."
            )
        examples = [Labelled.of(rows, types, w.encode(rows), w.kinds) for w in called]
        trust = _fit_trust(rows, called, examples, len(types))
        return cls(rows, types, Panel.fit(called, examples), trust)

    def answer(self, seen: Dex) -> list[Prediction]:
        given = [name for name in OBSERVABLE if seen.has(name).any()]
        usable = [name for name in given if name in self.rows.columns]
        if unusable := [name for name in given if name not in usable]:
            note(f"Ignored, since {self.rows.source} lacks them: {', '.join(unusable)}.")
        for name in usable:
            feature_named(name).learn(self.rows).note_slips(seen)
        ranges = {n: (self.rows[n].min(), self.rows[n].max()) for n in usable if n in BODY}
        note_extrapolation(seen, ranges)

        sources = self.panel.testimony(
            [w.encode(seen) for w in self.panel.witnesses], len(self.types)
        )
        if (unseen := np.isclose(np.abs(sources[1:]).sum(axis=(0, 2)), 0)).any():
            note(f"Nothing usable in {seen.locate(unseen)}, so priors alone answer.")
        probabilities = softmax(np.tensordot(self.trust, sources, axes=1))
        attacks = best_attacks(probabilities, count_pairs(self.rows, self.types), seen)
        trained = set(name_hashes(self.rows)) if seen.has("name").any() else set()
        marks = zip(name_hashes(seen), seen.has("type1"), strict=True)
        trained_on = [mark in trained if mark and has_type else None for mark, has_type in marks]
        ranked = rank(probabilities, self.types)
        return assemble(seen, "scout", ranked, trained_on, attacks)


def _fit_trust(
    rows: Dex, called: Sequence[Witness], examples: Sequence[Labelled], classes: int
) -> Floats:
    first = examples[0].first
    sightings = glimpse(rows, random.Random(_SEED))
    seen = [witness.encode(sightings) for witness in called]
    sources = np.zeros((1 + len(called), len(rows), classes))
    possible: Mask = np.zeros((len(rows), classes), dtype=bool)
    for held in held_out(families(rows), first, FOLDS, _SEED):
        panel = Panel.fit(called, [its_examples.take(~held) for its_examples in examples])
        sources[:, held] = panel.testimony([x[held] for x in seen], classes)
        possible[np.ix_(held, panel.present)] = True
    judged = possible[np.arange(len(rows)), first]
    if not judged.any():
        raise PokeclassError(f"{rows.source} has too few rows to scout from. Give more.")
    # Evidence may be worthless, but it never counts against the type that it points to.
    return np.maximum(fit_trust(sources[:, judged], first[judged], possible[judged])[0], 0)
