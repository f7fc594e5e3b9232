"""A plain table is reviewed for the rows whose label does not fit. It has no game to check."""

from collections.abc import Sequence
from dataclasses import replace

from pokeclass.answers.answering import look_up
from pokeclass.learn.settings import Options
from pokeclass.learn.subject import PlainTables
from pokeclass.reviews.judging import (
    held_out_blocks,
    only,
    review_of,
    single_label_beliefs,
    verdicts_on,
)
from pokeclass.reviews.result import Review, Verdict
from pokeclass.table.source import TableSource


def review_table(source: TableSource, seed: int, names: Sequence[str] = ()) -> Review:
    subject = PlainTables()
    wanted = subject.settings(
        Options("tied", tune=True, seed=seed), None, None, replace(source, split=None)
    )
    types, rows, _, settings = subject.select(wanted)
    asked = look_up(rows, names) if names else None
    blocks = held_out_blocks(rows, types, seed, lambda some: subject.fit(some, types, settings), 2)
    verdicts: list[Verdict] = []
    for classifier, _, block in blocks:
        beliefs = single_label_beliefs(classifier.scores(block), classifier.types, types, block)
        verdicts += verdicts_on(block, classifier, beliefs)
    found = review_of(rows, settings, verdicts)
    return found if asked is None else only(found, asked)
