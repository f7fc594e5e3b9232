"""The model that answers when there is no model file. `make data` fits it."""

from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.settings import Settings
from pokeclass.classifier.storage import load
from pokeclass.dex.schema import FEATURE_SETS, Source
from pokeclass.game.files import data_file
from pokeclass.reporting import note

FILE = "builtin.json"
SETTINGS = Settings("dual", FEATURE_SETS["full"], None, Source("national"), 400, tune=True)


def builtin() -> Fitted:
    note("No model file, so the built-in model answers: dual on full, national.")
    return load(str(data_file(FILE)))
