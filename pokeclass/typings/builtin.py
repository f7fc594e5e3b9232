"""The built-in model answers when there is no model file. `make data` fits it."""

import json
from typing import cast

from pokeclass.defaults import DUAL, FEATURE_SETS
from pokeclass.game.files import data_file
from pokeclass.game.schema import DexSource
from pokeclass.learn.model_file.document import migrated
from pokeclass.typings.document import from_document
from pokeclass.typings.dual_classifier import DualClassifier
from pokeclass.typings.settings import DexSettings

BUILTIN_FILE = "builtin.json"
BUILTIN_SETTINGS = DexSettings(
    DUAL, FEATURE_SETS["full"], None, DexSource("national", split=400), tune=True
)


def builtin() -> DualClassifier:
    document = json.loads(data_file(BUILTIN_FILE).read_bytes())
    return cast(DualClassifier, from_document(migrated(document)))
