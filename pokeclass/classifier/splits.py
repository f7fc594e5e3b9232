"""Which rows test: those from a number on, a random share, or none."""

import random
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from pokeclass.core.arrays import Ints, Mask
from pokeclass.core.folds import assign_folds
from pokeclass.dex.table import Dex
from pokeclass.messages import option, quote, wrong_value

# A Pokédex number, a share such as "30%", or None for no test rows.
Split = int | str | None


def parse_split(value: float | str | None) -> Split:
    """A number, a share written "30%" or 0.3, or None. Any of them may come as text."""
    if value is None or (text := str(value).strip().lower()) == "none":
        return None
    with suppress(ValueError):
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < float(f"{number:g}") < 1:
            return f"{100 * number:g}%"
        if number.is_integer() and abs(number) < 1e15 and not text.endswith("%"):
            return int(number)
    raise wrong_value(
        "split",
        quote(text),
        f"a Pokédex number such as 400, a share such as 30%, or {option('split', None)}",
    )


def placing_columns(split: Split) -> list[str]:
    return ["id", "type1"] if isinstance(split, int) else ["type1"]


def is_for_testing(rows: Dex, split: Split, seed: int) -> Mask:
    if isinstance(split, int):
        return np.asarray(rows["id"] >= split)
    if split is None or not len(rows):
        return np.zeros(len(rows), dtype=bool)
    # The features play no part here, so that every model and feature set gets the same rows.
    groups = _grouped(
        rows, [name or f"{line:012}" for name, line in zip(rows["name"], rows.lines, strict=True)]
    )
    labels = np.unique(rows["type1"], return_inverse=True)[1]
    return _drawn(groups, labels, float(split.removesuffix("%")) / 100, seed)[groups]


def families(rows: Dex) -> Ints:
    """Numbers the groups that folds keep together: by family, else by species, else by values."""
    if (rows.has("family") | rows.has("id")).all():
        return _grouped(rows, [""] * len(rows))
    columns = (map(str, rows.columns[column]) for column in sorted(rows.columns))
    return _grouped(rows, list(map(" ".join, zip(*columns, strict=True))))


def held_out(groups: Ints, first: Ints, folds: int, seed: int) -> Iterator[Mask]:
    """Each fold's rows, passing over a fold that would leave fewer than two types to learn."""
    fold_of = assign_folds(groups, first, folds, seed)
    for fold in range(min(folds, int(groups.max()) + 1)):
        held = fold_of == fold
        if np.count_nonzero(np.bincount(first[~held])) >= 2:
            yield held


def _grouped(rows: Dex, otherwise: list[str]) -> Ints:
    labels = [
        f"family {family}" if family else other if number is None else f"number {number}"
        for family, number, other in zip(rows["family"], rows.numbers(), otherwise, strict=True)
    ]
    return np.unique(np.array(labels, dtype=object), return_inverse=True)[1]


def _drawn(groups: Ints, labels: Ints, share: float, seed: int) -> Mask:
    """In random order, take each group that brings its labels' counts nearer to their share."""
    members: list[list[int]] = [[] for _ in range(groups.max() + 1)]
    for group, label in zip(groups.tolist(), labels.tolist(), strict=True):
        members[group].append(label)
    left = np.bincount(labels).tolist()
    wanted = [share * total for total in left]
    # Python promises that `random` gives the same stream in every version.
    generator = random.Random(seed)
    taken = np.zeros(len(members), dtype=bool)
    for group in sorted(range(len(members)), key=lambda _: generator.random()):
        counts = {label: members[group].count(label) for label in set(members[group])}
        gain = sum(abs(wanted[label]) - abs(wanted[label] - n) for label, n in counts.items())
        if gain > 0 and all(n < left[label] for label, n in counts.items()):
            taken[group] = True
            for label, n in counts.items():
                wanted[label], left[label] = wanted[label] - n, left[label] - n
    return taken
