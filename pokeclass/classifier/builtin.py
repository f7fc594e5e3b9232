"""The model that answers when there is no model file."""

from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.fitting import fit
from pokeclass.classifier.selection import read_selection
from pokeclass.classifier.settings import Settings
from pokeclass.defaults import FEATURE_SETS
from pokeclass.dex.schema import Source
from pokeclass.reporting import collecting_notes, note

SETTINGS = Settings("tied", FEATURE_SETS["profile"], None, Source("national"), 400, tune=True)
# What tuning chooses for these settings, kept to spare every start the search. A test repeats it.
TUNED = {"shrinkage": 0.6, "second_type_weight": 0.5, "temperature": 5.05}
NOTE = (
    "No model file, so this is the built-in model: tied on profile, all types, national, "
    "split 400. Run pokeclass train to make your own."
)


def builtin() -> Fitted:
    note(NOTE)
    with collecting_notes():
        types, rows, _ = read_selection(SETTINGS)
        return fit(rows, types, SETTINGS, tuned=TUNED)
