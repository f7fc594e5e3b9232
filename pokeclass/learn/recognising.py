"""A model's training rows are found in a table that may have been sorted, edited or renamed."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Mask
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.selection import drop_unsplittable_rows, with_types
from pokeclass.reporting import collecting_notes
from pokeclass.table import marks
from pokeclass.table.coded import Coded
from pokeclass.table.identifiers import count_distinct
from pokeclass.table.marks import Marks, are_among, distinct, fingerprint
from pokeclass.table.rows import Table
from pokeclass.table.source import Source, TableSource, is_share
from pokeclass.table.splitting import is_for_testing

# IDs are slow to hash, and a model of more rows than this gets its own hardly more right than new.
_MOST_IDS = 20_000
# In standard errors. Of a new sample's means, about one in twenty comes this near.
_SAME_MEAN = 0.1
# If a larger share of the rows differs from training, they may have been moved or numbered again.
_MOST_EDITED = 0.2
_MOSTLY_DISTINCT, _FEW_COPIES = 0.99, 0.1
_MANY, _SAMPLE = 30, 2000
_FEWEST_DRAWS, _MOST_DRAWS, _MOST_DRAWN_VALUES = 5, 200, 2_000_000


class Overlap(NamedTuple):
    """This says how much of a model's training rows a table holds."""

    found: int  # edited rows among them, if they could be recognised
    is_unchanged: bool  # the saved split gives just the training rows
    is_same_table: bool  # rows may have been added, deleted, edited or moved
    is_own_file: bool
    edited: int = 0
    is_trained: Mask | None = None  # None if the table is unchanged


def remembering_split(classifier: Classifier, train: Table, test: Table) -> Classifier:
    """Add what it takes to find a random split again, once a plain table has changed."""
    if not _has_random_split(classifier):
        return classifier
    training = classifier.training
    if "id" in train.columns and len(train) <= _MOST_IDS:
        ids, held_ids = distinct(_id_marks(train)), _id_marks(test)
        if len(ids) == len(train) and not are_among(held_ids, ids).any():
            training = replace(training, packed_ids=marks.as_bytes(ids))
    if training.packed_copies:
        held = fingerprint(test.marks_by_value(classifier.settings.features))
        training = replace(training, test_fingerprint=held)
    return replace(classifier, training=training)


def overlap_with(classifier: Classifier, rows: Table, source: Source) -> Overlap:
    """Find the training rows by their values, and those that were edited by other evidence."""
    trained, total = classifier.settings.source, classifier.training.rows
    is_own = source.data == trained.data and source.frame is trained.frame
    by_value = classifier.training_rows_among(rows)
    found = int(by_value.sum())
    if (is_own or 2 * found > total) and _has_same_training_rows(classifier, rows):
        return Overlap(total, True, True, is_own)
    if is_own:
        is_part = is_share(trained.split) and found > matches_by_chance(classifier, rows)
        is_same = is_part or 2 * found > total
    else:
        is_same = 2 * found > total and _is_no_coincidence(classifier, rows, by_value)
    overlap = Overlap(found, False, is_same, is_own, 0, by_value)
    if _has_random_split(classifier) and (with_edits := _with_edits(classifier, rows, overlap)):
        return with_edits
    # Of rows with equal values, their IDs tell which were trained on.
    if is_same and (unedited := _by_identity(classifier, rows)).sum() >= found:
        return overlap._replace(is_trained=unedited)
    return overlap


def copies_among(classifier: Classifier, rows: Table, test: Table) -> int:
    """Count a random split's test rows that are duplicates of training rows, if many are.

    Rows of a few flags and counts are equal by chance, and then often differ in their labels. Rows
    of several measurements are not. `rows` shows which kind the table has.
    """
    if not (classifier.training.packed_copies and _has_random_split(classifier)):
        return 0
    features, sample = classifier.settings.features, rows.take(slice(_SAMPLE))
    size = len(distinct(sample.marks_by_value(features)))
    unlabelled = sample.without([sample.LABEL]).marks_by_value(features)
    numbers = (c for name in features if isinstance(c := sample.columns.get(name), np.ndarray))
    measurements = sum(
        c.dtype == float and 2 * count_distinct(c[~np.isnan(c)]) > size for c in numbers
    )
    if size < _MANY or measurements < 2 or len(distinct(unlabelled)) < _MOSTLY_DISTINCT * size:
        return 0
    trained = marks.from_bytes(classifier.training.packed_copies)
    copies = int(are_among(test.marks_by_value(features), trained).sum())
    return copies if copies > _FEW_COPIES * len(test) else 0


def training_part(classifier: Classifier, rows: Table) -> Table:
    """Return the rows that the classifier's settings would train on."""
    settings = classifier.settings
    with collecting_notes():
        rows = drop_unsplittable_rows(rows, settings.source)
    rows = with_types(rows, classifier.types) if settings.types else rows
    return rows.take(~is_for_testing(rows, settings.split, settings.seed))


def matches_by_chance(classifier: Classifier, rows: Table) -> float:
    """Where training rows repeat each other, about twice as many new rows equal one by chance."""
    training = classifier.training
    return 3 * (1 - len(training.marks) / training.rows) * len(rows)


def _has_random_split(classifier: Classifier) -> bool:
    """A dex does not count, since a Pokémon is known by its name however it is edited."""
    return isinstance(classifier.settings.source, TableSource) and is_share(
        classifier.settings.split
    )


def _has_same_training_rows(classifier: Classifier, rows: Table) -> bool:
    """A model with no fillings may be of an earlier format, which left rows with gaps out."""
    training, features = training_part(classifier, rows), classifier.settings.features
    by_value = training.marks_by_value(features)
    whole = by_value[~classifier.gaps(training).incomplete]
    return classifier.training.fingerprint in (fingerprint(by_value), fingerprint(whole))


def _is_no_coincidence(classifier: Classifier, rows: Table, is_trained: Mask) -> bool:
    """Tell whether the rows that equal training rows are those rows, and not new ones."""
    training, features = classifier.training, classifier.settings.features
    by_value = rows.marks_by_value(features)
    known = _distinct_values(classifier)
    # About twice as many new rows equal a training row as training rows repeat one.
    repeats = training.rows - len(known) + 1 if training.packed_copies else 0
    by_chance = 2 * repeats / training.rows * len(rows)
    if are_among(distinct(by_value), known).sum() > max(training.rows / 2, by_chance):
        return True
    # A new file may count its IDs from 1 again, and a row then equals its namesake by chance.
    shares = np.unique(by_value, return_counts=True)[1] / len(rows)
    with_ids = are_among(distinct(rows.marks_by_identity(features)), training.marks).sum()
    if 2 * with_ids > training.rows * (1 + shares @ shares):
        return True
    if not training.packed_copies:
        return False
    has_all = is_trained.sum() == training.rows
    if has_all and fingerprint(by_value[~is_trained]) == training.test_fingerprint:
        return True
    return _holds_more_than_a_sample_would(by_value, marks.from_bytes(training.packed_copies))


def _holds_more_than_a_sample_would(file: Marks, trained: Marks) -> bool:
    """Test by permutation whether the file lacks far fewer training rows than a new sample does.

    A new sample is like the training rows, so it lacks about as many of them as it does after both
    are pooled and dealt out again.
    """
    _, codes, pooled = np.unique(np.r_[trained, file], return_inverse=True, return_counts=True)
    actual = np.bincount(codes[: len(trained)], minlength=len(pooled))
    draws = int(np.clip(_MOST_DRAWN_VALUES // len(pooled), _FEWEST_DRAWS, _MOST_DRAWS))
    dealt = np.random.default_rng(0).multivariate_hypergeometric(pooled, len(trained), draws)
    lacking = np.maximum(2 * np.vstack([actual, dealt]) - pooled, 0).sum(axis=1)
    return bool(2 * lacking[0] < lacking[1:].min())


def _with_edits(classifier: Classifier, rows: Table, overlap: Overlap) -> Overlap | None:
    """Add the training rows that were edited, as their IDs, places or features show them."""
    found, total = overlap.found, classifier.training.rows
    # So many different rows are not all among the chosen ones by chance.
    is_proved = overlap.is_same_table or (found > _MANY and _are_mostly_distinct(classifier))
    for way in (_by_id, _by_place):
        chosen = way(classifier, rows, found)
        if chosen is not None and (is_proved or _has_same_means(classifier, rows.take(chosen))):
            size = min(int(chosen.sum()), total)
            edited = max(size - _found(classifier, rows, chosen), 0)
            return Overlap(size, False, True, overlap.is_own_file, edited, chosen)
    if overlap.is_trained is None or not overlap.is_same_table or found >= total:
        return None
    relabelled = _relabelled(classifier, rows, overlap.is_trained)
    if not (edited := int(relabelled.sum())):
        return None
    is_trained = overlap.is_trained | relabelled
    return overlap._replace(found=found + edited, edited=edited, is_trained=is_trained)


def _distinct_values(classifier: Classifier) -> Marks:
    training = classifier.training
    return distinct(marks.from_bytes(training.packed_copies or training.packed_marks))


def _are_mostly_distinct(classifier: Classifier) -> bool:
    return len(_distinct_values(classifier)) >= _MOSTLY_DISTINCT * classifier.training.rows


def _id_marks(rows: Table) -> Marks:
    return np.where(rows.has("id"), marks.marks_of([rows.coded("id")], len(rows)), marks.NO_MARK)


def _by_identity(classifier: Classifier, rows: Table) -> Mask:
    features = classifier.settings.features
    return are_among(rows.marks_by_identity(features), classifier.training.marks)


def _found(classifier: Classifier, rows: Table, chosen: Mask) -> int:
    return int(classifier.training_rows_among(rows.take(chosen)).sum())


def _by_id(classifier: Classifier, rows: Table, found: int) -> Mask | None:
    """Return the rows that have a training row's ID, unless the rows were numbered again."""
    training = classifier.training
    if not (training.packed_ids and "id" in rows.columns):
        return None
    chosen = are_among(_id_marks(rows), marks.from_bytes(training.packed_ids))
    if not (size := int(chosen.sum())):
        return None
    if not (unedited := int(_by_identity(classifier, rows).sum())):
        return chosen if _found(classifier, rows, chosen) == found else None
    is_few = _are_few_edits(size - unedited, training.rows - found, size)
    return chosen if is_few or _found(classifier, rows, chosen) == found == unedited else None


def _by_place(classifier: Classifier, rows: Table, found: int) -> Mask | None:
    """Return the rows that the saved split trains on, unless some training row has moved."""
    settings, training = classifier.settings, classifier.training
    chosen = ~is_for_testing(rows, settings.split, settings.seed)
    if rows.take(chosen).label_counts() != training.by_type:
        return None
    inside, total = _found(classifier, rows, chosen), training.rows
    if inside == found:
        return chosen
    if not _are_few_edits(total - inside, total - found, total):
        return None
    return chosen if training.packed_copies else chosen | classifier.was_trained_on(rows)


def _are_few_edits(edited: int, lost: int, size: int) -> bool:
    """Tell whether edits, and not moves, explain the rows that differ from those of training.

    More rows may be edited than are lost, since an equal test row may be found for an edited one.
    """
    return edited <= min(2 * lost, _MOST_EDITED * size)


def _has_same_means(classifier: Classifier, rows: Table) -> bool:
    """Tell whether these are the training rows, though every one was rounded or rewritten.

    They are if each class has as many rows, and most means are far nearer to those of training than
    a new sample's would be. Flags prove nothing, since their means are often equal by chance.
    """
    training = classifier.training
    if rows.label_counts() != training.by_type:
        return False
    is_number = np.not_equal(training.spread.lowest, 0) | np.not_equal(training.spread.highest, 1)
    classes, is_near = rows.class_numbers(classifier.types), []
    for k, saved in enumerate(np.array(training.means)[:, is_number]):
        blocks = classifier.blocks(rows.take(classes == k))
        x = np.vstack([classifier.encode(block)[:, is_number] for block in blocks])
        x = np.where(np.isnan(x), saved, x)
        error = x.std(axis=0) / np.sqrt(len(x))
        is_near += (abs(x.mean(axis=0) - saved) < _SAME_MEAN * error)[np.ptp(x, 0) > 0].tolist()
    return 2 * sum(is_near) > len(is_near)


def _relabelled(classifier: Classifier, rows: Table, is_trained: Mask) -> Mask:
    """Find the rows that have the features of a missing training row, under another label."""
    features = classifier.settings.features
    found = np.zeros(len(rows), dtype=bool)
    if not _are_mostly_distinct(classifier):
        return found
    known = _distinct_values(classifier)
    missing = known[~are_among(known, distinct(rows.marks_by_value(features)))]
    others = rows.take(~is_trained)
    for label in classifier.types:
        relabelled = others.with_columns(**{rows.LABEL: Coded.filled_with(label, len(others))})
        found[~is_trained] |= are_among(relabelled.marks_by_value(features), missing)
    return found
