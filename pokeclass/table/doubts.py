"""Some columns can be used as they are, but may not be what the user thinks."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from pokeclass.core.arrays import Ints
from pokeclass.messages import quote, some
from pokeclass.reporting import note
from pokeclass.table.labels import exact_key, look_alikes, usual_spellings
from pokeclass.table.numbers import words_among
from pokeclass.table.rows import Table, numbered, user_header

_MEASURED = re.compile(r"-?[\d.,]+\s*[^\W\d]+")
# A column gives the label away if it mends this share of the errors of always guessing one label.
_GIVEAWAY_SHARE_OF_ERRORS = 0.99
# A rule that needs a case for every few rows has only learned them by heart.
_ROWS_PER_VALUE = 10
_MANY_ROWS = 20


def note_doubts(training: Table, kinds: Mapping[str, str | None]) -> None:
    labels, giveaways = numbered(training.labels.tolist()), []
    for name, kind in kinds.items():
        if not (header := user_header(name)):
            continue
        if kind == "category":
            texts = training[name].tolist()
            values, uses = numbered(texts), Counter(filter(None, texts))
            note_spellings(header, usual_spellings(uses))
            if all(map(_MEASURED.fullmatch, uses)) or (
                2 * len(uses) > len(texts) > _MANY_ROWS and words_among(uses)
            ):
                note(
                    f"The column {quote(header)} holds no plain numbers, so it is a category, "
                    f"with {len(uses):,} values in {len(texts):,} rows."
                )
        else:
            values = np.unique(training[name], return_inverse=True)[1]
        if _gives_away(values, labels, are_ordered=kind == "number"):
            giveaways.append(header)
    note(
        *(
            f"The column {quote(header)} alone gives the label away in the training rows. "
            "If it was derived from the label, leave it out."
            for header in giveaways[:3]
        )
    )


def note_spellings(header: str, spellings: Mapping[str, str]) -> None:
    """Say which texts were taken for slips, and which were kept apart though they look alike."""
    slips = [
        f"{quote(text)} as {quote(usual)}"
        for text, usual in spellings.items()
        if exact_key(text) != exact_key(usual)
    ]
    if slips:
        note(f"In {quote(header)}, a rare spelling is read as the usual one: {some(slips)}.")
    if alike := [" and ".join(map(quote, group)) for group in look_alikes(set(spellings.values()))]:
        note(f"In {quote(header)}, these are common enough to be different values: {some(alike)}.")


def _gives_away(values: Ints, labels: Ints, are_ordered: bool) -> bool:
    classes, size = labels.max() + 1, values.max() + 1
    table = np.bincount(values * classes + labels, minlength=size * classes).reshape(size, classes)
    # Numbers may also fall into one stretch for each label.
    stretches = 1 + np.count_nonzero(np.diff(table.argmax(axis=1)))
    has_few_values = size <= max(classes, len(labels) / _ROWS_PER_VALUE)
    errors, guessing = len(labels) - table.max(axis=1).sum(), len(labels) - table.sum(axis=0).max()
    is_simple = has_few_values or (are_ordered and stretches <= classes)
    return bool(is_simple and errors <= (1 - _GIVEAWAY_SHARE_OF_ERRORS) * guessing)
