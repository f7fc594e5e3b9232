"""The user's own columns. Each is a number, a yes/no or a category, by what training rows hold."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np

from pokeclass.core.arrays import Ints
from pokeclass.game.dex import Dex
from pokeclass.game.schema import user_header
from pokeclass.messages import PokeclassError, quote, some
from pokeclass.reporting import note
from pokeclass.table.cells import has_decimal_commas, is_blank, signed_number, yes_or_no

_NUMERAL = re.compile(r"[-+−]?[\d.,]*\d[.,]?(e[-+]?\d+)?", re.IGNORECASE)
_MEASURED = re.compile(r"-?[\d.,]+\s*[^\W\d]+")
# A column gives the label away if it mends this share of the errors of always guessing one label.
_GIVEAWAY_SHARE_OF_ERRORS = 0.99
# A rule that needs a case for every few rows has only learned them by heart.
_ROWS_PER_VALUE = 10
_MANY_ROWS = 20
_ID_HEADER = re.compile(
    r"(?i:(^|[\W_])id$|^(#|no\.?|nr\.?|num|number|index|row|unnamed: \d+)$)|[a-z]I[dD]$"
)


def user_kinds(training: Dex, features: Iterable[str]) -> dict[str, str]:
    return {name: _kind(training[name]) for name in features if user_header(name)}


def with_kinds(rows: Dex, kinds: Mapping[str, str]) -> Dex:
    """The rows, with the text of these columns parsed."""
    parsed = {name: _parsed(rows, name, kind) for name, kind in kinds.items()}
    return rows.with_columns(**parsed) if parsed else rows


def note_doubts(training: Dex, kinds: Mapping[str, str]) -> None:
    names, labels = np.unique(training["type1"], return_inverse=True)
    guessing = len(labels) - np.bincount(labels).max()
    for name, kind in kinds.items():
        _, values = np.unique(training[name], return_inverse=True)
        table = np.zeros((values.max() + 1, len(names)))
        np.add.at(table, (values, labels), 1)
        # Numbers may also fall into one stretch for each label.
        runs = 1 + np.count_nonzero(np.diff(table.argmax(axis=1)))
        has_few_values = len(table) <= max(len(names), len(labels) / _ROWS_PER_VALUE)
        is_simple = has_few_values or (kind == "number" and runs <= len(names))
        has_units = kind == "category" and all(
            _MEASURED.fullmatch(text) for cell in training[name] for text in cell
        )
        if has_units or (kind == "category" and 2 * len(table) > len(labels) > _MANY_ROWS):
            note(
                f"The column {quote(user_header(name) or '')} holds no plain numbers, so it is a "
                f"category, with {len(table):,} values in {len(labels):,} rows."
            )
        errors = len(labels) - table.max(axis=1).sum()
        if is_simple and errors <= (1 - _GIVEAWAY_SHARE_OF_ERRORS) * guessing:
            note(
                f"The column {quote(user_header(name) or '')} alone gives the label away in the "
                "training rows. If it was derived from the label, leave it out."
            )


def _kind(texts: np.ndarray) -> str:
    values, counts = np.unique([t for t in texts if not is_blank(t)], return_counts=True)
    if all(_reads(yes_or_no, value) for value in values):
        return "flag"
    # A few words among numbers are slips, and are then refused with their lines.
    is_number = [bool(_NUMERAL.fullmatch(_bare(value))) for value in values]
    return "number" if 2 * counts[is_number].sum() > counts.sum() else "category"


def _bare(text: str) -> str:
    """85% is 85, and $3 is 3."""
    return re.sub(r"\s*[%$€£¥]\s*", "", text, count=1)


def _reads(parse: Callable[[str], float], text: str) -> bool:
    try:
        parse(text)
    except ValueError:
        return False
    return True


def _parsed(rows: Dex, name: str, kind: str) -> np.ndarray:
    texts = rows[name].tolist()
    if kind == "category":
        return np.fromiter(((text,) if text else () for text in texts), object, len(texts))
    # A centred column may hold a rounding error such as 1e-17 where it means zero.
    number = partial(
        signed_number, decimal_commas=has_decimal_commas(map(_bare, set(texts))), smallest=1e-50
    )
    parse: Callable[[str], float] = yes_or_no if kind == "flag" else number
    values = {}
    for text in dict.fromkeys(texts):
        try:
            values[text] = parse(_bare(text))
        except ValueError as error:
            raise PokeclassError(
                f"{rows.source}, {rows.where(texts.index(text))}, column "
                f"{quote(user_header(name) or '')}: {quote(text)} {error}. "
                "Correct the cell or empty it."
            ) from error
    return np.array([values[text] for text in texts], dtype=float)


def telling_columns(training: Dex, candidates: Iterable[str]) -> list[str]:
    """Of the columns that `rest` stands for, those that can say something about a new row."""
    kept, left_out = [], {"only identifies a row": list[str](), "never varies": list[str]()}
    for name in candidates:
        header = user_header(name)
        values = [value for value in training[name] if value] if header else []
        if not training.has(name).any() or (header and len(set(values)) == 1):
            left_out["never varies"].append(quote(header or name))
        elif header and _identifies(header, values, training.lines):
            left_out["only identifies a row"].append(quote(header))
        else:
            kept.append(name)
    note(*(f"Left out, as it {why}: {some(names)}." for why, names in left_out.items() if names))
    return kept


def _identifies(header: str, values: list[str], lines: Ints) -> bool:
    """Words that seldom repeat, or whole numbers that count the rows or are named as an ID."""
    if (kind := _kind(np.array(values))) != "number":
        return kind == "category" and 2 * len(set(values)) > max(len(values), _MANY_ROWS / 2)
    if not all(value.isdecimal() for value in values):
        return False
    counts_rows = (
        len({int(value) - abs(line) for value, line in zip(values, lines.tolist(), strict=False)})
        == 1
    )
    return counts_rows or (bool(_ID_HEADER.search(header)) and 2 * len(set(values)) > len(values))
