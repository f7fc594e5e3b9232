"""Rare columns multiply as the plain matrix that they stand for would."""

import numpy as np
from numpy.testing import assert_allclose

from pokeclass.typings.training_clues import TrainingClues


def test_compact_columns_equal_the_centred_matrix():
    generator, size = np.random.default_rng(0), 3000
    parts = []
    for width in (2, 80, 60):
        shares = generator.choice([0, 0.005, 0.01, 0.5], width)
        part = generator.normal(size=(size, width)) * (generator.random((size, width)) < shares)
        part[generator.random(size) < 0.3] = np.nan
        parts.append(part)
    x = TrainingClues.side_by_side([TrainingClues.of(p, np.zeros((size, 3, 0))) for p in parts])
    whole = np.hstack(parts)
    plain = np.nan_to_num(whole - np.nanmean(whole, axis=0))
    assert len(x.rare) == 2
    assert_allclose(x.centre, np.nanmean(whole, axis=0), atol=1e-12)

    rows, columns = generator.random(size) < 0.5, generator.random(142) < 0.5
    for compact, dense in ((x, plain), (x.among(rows, columns), plain[rows][:, columns])):
        weights, slopes = (generator.normal(size=(3, n)) for n in reversed(dense.shape))
        assert_allclose(compact.scores(weights, np.zeros(0), 0), dense @ weights.T, atol=1e-9)
        assert_allclose(compact.pull(slopes.T), slopes @ dense, atol=1e-9)
        assert_allclose(compact.squares(), (dense**2).sum(axis=0), atol=1e-9)
