"""A fit that would not go into memory or into a model file is refused before it starts."""

from pokeclass.core.model import Generative
from pokeclass.core.models import ARRAYS, model_class
from pokeclass.core.training_set import LARGE
from pokeclass.defaults import BEST
from pokeclass.learn.settings import Settings
from pokeclass.messages import PokeclassError, option

# More would make a model file too large to read back.
MOST_PARAMETERS = 8_000_000
MOST_MEMORY = 4e9


def check_size(
    settings: Settings, rows: int, classes: int, columns: int, is_compact: bool = False
) -> None:
    """`is_compact` says that the matrix holds booleans."""
    # `best` passes over the models that are too large, but cannot do without logistic regression.
    model = "logistic" if settings.model == BEST else settings.core_model
    plural = settings.source.words.types
    shapes = ARRAYS[model].values()
    size = sum(classes ** axes.count("k") * columns ** axes.count("d") for axes in shapes)
    if size > MOST_PARAMETERS:
        raise PokeclassError(
            f"{model} with {classes} {plural} and {columns:,} columns holds {size:,} numbers, over "
            f"the limit of {MOST_PARAMETERS:,}. Use {option('model', 'tied')} or fewer features."
        )
    # Naive Bayes works on the booleans as they are, and eight of them are the size of a number.
    numbers = columns // 8 if is_compact and model == "naive-bayes" else columns
    # At its peak, a fit holds so many copies of a row's columns and scores.
    is_in_place = rows * columns > LARGE and not settings.descent
    copies = 2 if is_in_place or issubclass(model_class(model), Generative) else 4
    per_row = copies * numbers + (12 if settings.tune else 5) * classes
    check_memory(settings, rows, classes, columns, per_row)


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
