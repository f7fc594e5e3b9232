"""The model that answers when there is no model file."""

from pokeclass.classifier import Classifier
from pokeclass.dex.schema import Source
from pokeclass.dex.table import Dex
from pokeclass.selection import read_labelled, select
from pokeclass.settings import FEATURE_SETS, Settings
from pokeclass.training import fit

SETTINGS = Settings("tied", FEATURE_SETS["profile"], None, Source("national"), 400, tune=True)
# What tuning chooses for these settings, kept to spare every start the search. A test repeats it.
TUNED = {"shrinkage": 0.6, "second_type_weight": 0.5, "temperature": 5.05}
NOTE = (
    "No model file, so this is the built-in model: tied on profile, all types, national, "
    "split 400. Run pokeclass train to make your own."
)


def fit_builtin() -> tuple[Classifier, Dex]:
    """The classifier, and the whole data set for looking Pokémon up."""
    dex = read_labelled(SETTINGS.source, SETTINGS.features, SETTINGS.split, [])
    types, rows, _ = select(dex, SETTINGS, [])
    return fit(rows, types, SETTINGS, [], tuned=TUNED), dex
