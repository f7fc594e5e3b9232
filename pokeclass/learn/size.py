"""A fit that would not go into memory or into a model file is refused before it starts."""

from pokeclass.core.model import Generative
from pokeclass.core.models import ARRAYS, model_class
from pokeclass.learn.settings import Settings
from pokeclass.messages import PokeclassError, option

# More would make a model file too large to read back.
MOST_PARAMETERS = 8_000_000
MOST_MEMORY = 4e9


def check_size(
    settings: Settings, rows: int, classes: int, columns: int, is_compact: bool = False
) -> None:
    """`is_compact` says that the matrix holds booleans."""
    model, plural = settings.core_model, settings.source.words.types
    shapes = ARRAYS[model].values()
    size = sum(classes ** axes.count("k") * columns ** axes.count("d") for axes in shapes)
    if size > MOST_PARAMETERS:
        raise PokeclassError(
            f"{model} with {classes} {plural} and {columns:,} columns holds {size:,} numbers, over "
            f"the limit of {MOST_PARAMETERS:,}. Use {option('model', 'tied')} or fewer features."
        )
    # Naive Bayes works on the booleans as they are, and eight of them are the size of a number.
    numbers = columns // 8 if is_compact and model == "naive-bayes" else columns
    check_memory(settings, rows, classes, columns, numbers_per_row(settings, classes, numbers))


def numbers_per_row(settings: Settings, classes: int, columns: int) -> int:
    """At its peak, a fit holds so many copies of a row's columns and scores."""
    copies = 2 if issubclass(model_class(settings.core_model), Generative) else 4
    return copies * columns + (12 if settings.tune else 5) * classes


def check_memory(settings: Settings, rows: int, classes: int, columns: int, per_row: int) -> None:
    if (needed := 8 * per_row * rows) > MOST_MEMORY:
        plural = settings.source.words.types
        lighter = "" if settings.model == "tied" else f", or {option('model', 'tied')}"
        raise PokeclassError(
            f"{settings.model} on {rows:,} rows, {columns:,} columns and {classes} {plural} "
            f"needs about {needed / 1e9:.1f} GB of memory, over the limit of "
            f"{MOST_MEMORY / 1e9:g} GB. Use at most {int(rows * MOST_MEMORY / needed):,} "
            f"training rows, fewer features or {plural}{lighter}."
        )
