"""A label's cells become classes: texts as they are written, or the two sides of a cut."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.reporting import note
from pokeclass.table.coded import Coded, Packed
from pokeclass.table.describing import Rows, parsed, survey_of
from pokeclass.table.kinds import Kind, Number
from pokeclass.table.labels import (
    Matcher,
    are_codes,
    exact_key,
    is_yes_or_no,
    spelling_notes,
    stray_labels,
    usual_spellings,
)
from pokeclass.table.limits import MOST_CLASSES
from pokeclass.table.numbers import NOT_AVAILABLE, is_gap, is_number, split_number
from pokeclass.table.source import MEDIAN, Source

# A label that is cut keeps its numbers under this key.
MEASURE = "label:measure"
# A scale of grades or stars has no more steps than this.
_MOST_GRADES, _FEWEST_MEASURES = 12, 6
# So many whole numbers are ages or prices, unless they number the classes in a row.
_MOST_CODES = 40
# A word such as None is a class if this share of the rows has it.
_COMMON = 0.1


def label_gaps(
    cells: Packed, named: Collection[str], is_gap_among_numbers: Callable[[str], bool]
) -> tuple[str, ...]:
    """Return the labels that mark gaps, beside those that always do. `named` are the user's.

    NA does if the labels are numbers or yes and no, or if the file marks gaps among its numbers
    with it and the labels are no codes. A word such as None must also be rare.
    """
    if cells.declared == "category":
        return ()
    uses = {t: n for t, n in cells.coded.counts.items() if not is_gap(t, among_numbers=False)}
    keys = {exact_key(word).casefold() for word in named}
    classes = [text for text in uses if not is_gap(text)]

    def marks_gap(text: str) -> bool:
        if exact_key(text).casefold() in keys:
            return True
        if text.lower() not in NOT_AVAILABLE:
            return is_gap(text) and uses[text] < _COMMON * len(cells) and is_gap_among_numbers(text)
        if is_yes_or_no(classes) or all(map(is_number, classes)):
            return True
        return not (text == "NA" and are_codes(classes)) and is_gap_among_numbers(text)

    gaps = tuple(sorted(filter(marks_gap, uses)))
    # Of the labels + and -, the second is a class even if a dash marks gaps too.
    return gaps if len(uses) - len(gaps) > 1 else ()


def learn_classes(cells: Packed, header: str, gaps: Collection[str], is_category: bool) -> Coded:
    """Give each label of the training file its class's usual spelling, and a gap an empty one."""
    is_declared = cells.declared == "category"
    uses = {
        text: rows
        for text, rows in cells.coded.counts.items()
        if text and text not in gaps and (is_declared or not is_gap(text, among_numbers=False))
    }
    if not (is_declared or is_category):
        refuse_measurement(uses, header)
    spellings = usual_spellings(uses, is_declared)
    if (total := len(set(spellings.values()))) > MOST_CLASSES:
        raise _too_many(header, total)
    labels = cells.coded.recoded(lambda text: spellings.get(text, ""))
    note(*([] if is_declared else spelling_notes(header, spellings)))
    if kept := [] if is_declared else [t for t in labels.counts if t.lower() in NOT_AVAILABLE]:
        note(
            f"In {quote(header)}, {quote(kept[0])} is read as a class. "
            f"If it marks a gap, give {option('gap', kept[0])}."
        )
    if strays := stray_labels({label: n for label, n in labels.counts.items() if label}):
        note(f"Used once, and much like another label, but kept: {some(list(map(quote, strays)))}.")
    return labels


def _too_many(header: str, total: int) -> PokeclassError:
    return PokeclassError(
        f"The column {quote(header)} has {total:,} labels, over the limit of "
        f"{MOST_CLASSES}. Name a column of classes with {option('label', 'HEADER')}."
    )


def refuse_measurement(uses: Mapping[str, int], header: str) -> None:
    """`uses` counts the rows of each label."""
    if _is_measurement(uses):
        raise PokeclassError(
            f"The column {quote(header)} has {len(uses):,} different numbers, so it looks like a "
            f"measurement and not like classes. Cut it in two with {option('above', MEDIAN)} or "
            f"{option('above', 'N')}. If each number is a class, give {option('category', header)}."
        )


def _is_measurement(uses: Mapping[str, int]) -> bool:
    """Classes are few, or are numbered in a row from 0 or 1, or are whole and each is common."""
    uses = {text: rows for text, rows in uses.items() if not is_gap(text)}
    if len(uses) < _FEWEST_MEASURES or not all(map(split_number, uses)):
        return False
    values = set(map(exact_key, uses))
    if len(values) > MOST_CLASSES:
        return True
    if any(values == set(map(str, range(first, first + len(values)))) for first in (0, 1)):
        return False
    if len(values) > _MOST_CODES:
        return True
    if len(values) <= _MOST_GRADES:
        return 4 * len(values) > 3 * sum(uses.values())
    are_whole = all(value.removeprefix("-").isdigit() for value in values)
    return not are_whole or 4 * list(uses.values()).count(1) >= len(values)


def known_classes(
    cells: Packed, header: str, classes: Sequence[str], gaps: Collection[str] | None
) -> Coded:
    """Spell a later file's labels as the model's classes. One that is no class stays as it is.

    `gaps` is None for a model of a format that did not keep them. The commonest class is first.
    """
    matcher = Matcher(classes, guesses=gaps is None)
    gap_keys = {exact_key(word).casefold() for word in (*NOT_AVAILABLE, *(gaps or ()))}

    def spelt(text: str) -> str:
        if found := matcher.find(text):
            return found
        is_named = exact_key(text).casefold() in gap_keys
        return "" if is_named or is_gap(text, among_numbers=gaps is None) else exact_key(text)

    labels = cells.coded.recoded(spelt)
    if len(labels.distinct) - ("" in labels.distinct) > MOST_CLASSES:
        raise _too_many(header, len(labels.distinct))
    return labels


def describe_measure(rows: Rows, source: Source) -> Kind:
    """Describe a label that is to be cut."""
    rows = rows.with_columns(**{MEASURE: rows.cells(rows.LABEL)})
    survey = replace(survey_of(rows, MEASURE, source.label_header, source.gap), declared=None)
    if (kind := Number.recognise(survey)) is None:
        raise PokeclassError(
            f"{option('above')} cuts a label of numbers, and {quote(survey.header)} holds "
            f"{some(list(map(quote, survey.numerals.words)))}. Drop the option."
        )
    return kind


def with_measure(rows: Rows, kind: Kind, source: Source) -> Rows:
    """Parse a label that is to be cut."""
    rows = parsed(rows.with_columns(**{MEASURE: rows.cells(rows.LABEL)}), [kind])
    if source.above != MEDIAN:
        return rows
    # The training rows give the median, so the classes can play no part in choosing those rows.
    return rows.with_columns(stratum=Coded.filled_with("", len(rows)))


def cut_classes(cut: float) -> list[str]:
    return [f">{cut:.15g}", f"<={cut:.15g}"]


def with_cut(rows: Rows, cut: float) -> Rows:
    measures: Floats = rows[MEASURE]
    codes = np.where(np.isnan(measures), 2, measures <= cut).astype(np.intp)
    return rows.with_columns(**{rows.LABEL: Coded(codes, [*cut_classes(cut), ""])})


def cut_as_trained(rows: Rows, source: Source) -> Rows:
    """Cut a later file's label, unless it holds the two classes themselves or nothing."""
    kind = next((kind for kind in source.kinds if kind.name == MEASURE), None)
    if kind is None or source.cut is None:
        return rows
    cells = rows.cells(rows.LABEL)
    if not cells.plain_numbers(".") and set(cells.coded.counts) <= {"", *cut_classes(source.cut)}:
        return rows
    return with_cut(with_measure(rows, kind, source), source.cut)
