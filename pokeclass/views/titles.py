"""A classifier and its data, in a few words."""

from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.settings import Settings, describe_features
from pokeclass.classifier.splits import Split
from pokeclass.views.text import printable


def describe(classifier: Fitted) -> str:
    settings = classifier.settings
    features = describe_features(settings.features)
    data = describe_data(settings.source.data, settings.split)
    return f"{settings.model} on {features}: {describe_types(classifier)} ({data})"


def describe_model(settings: Settings) -> str:
    return printable(f"{settings.model} on {describe_features(settings.features)}")


def describe_types(classifier: Fitted) -> str:
    types = classifier.types
    if len(types) == 2:
        return " against ".join(types)
    return ", ".join(types) if len(types) <= 4 else f"{len(types)} types"


def describe_data(data: str, split: Split) -> str:
    if split is None:
        return f"{data}, every row"
    return f"{data}, split at {split}" if isinstance(split, int) else f"{data}, {split} held out"
