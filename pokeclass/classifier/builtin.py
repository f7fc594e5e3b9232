"""The model that answers when there is no model file. `make data` fits it."""

import json

from pokeclass.classifier.document import from_document
from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.settings import Settings
from pokeclass.dex.schema import FEATURE_SETS, Source
from pokeclass.game.files import data_file
from pokeclass.reporting import note

FILE = "builtin.json"
SETTINGS = Settings("dual", FEATURE_SETS["full"], None, Source("national"), 400, tune=True)


def builtin() -> Fitted:
    note("No model file, so the built-in model answers: dual on full, national.")
    return from_document(json.loads(data_file(FILE).read_bytes()))
