"""Small data sets and shortcuts that several test files use."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pokeclass.core.knobs import Knobs
from pokeclass.core.models import MODELS, model_class
from pokeclass.core.posterior import log_scores, softmax
from pokeclass.core.training_set import TrainingSet
from pokeclass.game.sources.official import official

ROOT = Path(__file__).parents[1]
GAME = official()
EVERY_MODEL = list(MODELS)
GENERATIVE = ["separate", "tied", "naive-bayes"]
STAT_TITLES = ["HP", "Attack", "Defense", "Sp. Atk", "Sp. Def", "Speed"]
SAMUROTT = "95,100,85,108,70,70"


def bundled(name="classic"):
    return pd.read_csv(ROOT / "data" / f"{name}.csv", keep_default_na=False)


def water_normal(below=1000):
    dex = bundled()
    return dex[dex["Type 1"].isin(["Water", "Normal"]) & (dex["#"] < below)].reset_index(drop=True)


def saved(frame, name="rows.csv"):
    frame.to_csv(name, index=False)
    return name


def blobs(seed, classes=None, columns=None):
    """Overlapping classes of random number, width and size."""
    generator = np.random.default_rng(seed)
    classes = classes or int(generator.integers(2, 6))
    columns = columns or int(generator.integers(1, 7))
    y = np.repeat(np.arange(classes), generator.integers(30, 70, classes))
    mixing = np.eye(columns) + 0.3 * generator.normal(size=(classes, columns, columns))
    noise = np.einsum("nd,nde->ne", generator.normal(size=(len(y), columns)), mixing[y])
    return 70 + 20 * (noise + 0.4 * generator.normal(size=(classes, columns))[y]), y


def fit(name, x, y, kinds=None, **knobs):
    return model_class(name).fit(TrainingSet.of(x, y, kinds), Knobs(**knobs))


def posterior(name, x, y, at=None, kinds=None, **knobs):
    model, _ = fit(name, x, y, kinds, **knobs)
    return softmax(log_scores(model, x if at is None else at))


def readme_figures():
    """The shares in each row of the README's results."""
    rows = re.findall(
        r"^\| (.+?) \| (\d+%.*)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE
    )
    return {task: [int(n) / 100 for n in re.findall(r"(\d+)%", cells)] for task, cells in rows}


def near(share):
    """To the nearest percent."""
    return pytest.approx(share, abs=0.0055)
