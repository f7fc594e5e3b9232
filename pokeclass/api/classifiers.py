"""A classifier and its report, and what is done with a trained one: score, save, load."""

import os
from dataclasses import dataclass, replace

from pokeclass.api.arguments import ColumnMap, Data, checked, public
from pokeclass.api.asking import predict, source_for
from pokeclass.api.explaining import explain
from pokeclass.api.tabular import Tabular
from pokeclass.classifier import storage
from pokeclass.classifier.builtin import builtin
from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.splits import Split
from pokeclass.experiments.runs import Outcome, score_saved
from pokeclass.views.output import Row
from pokeclass.views.report_data import report_row
from pokeclass.views.titles import describe

# For a command, which would rather learn of a bad path before training than after.
check_destination = storage.check_destination


@public("split")
def evaluate(
    classifier: Fitted | None,
    *,
    data: "Data | None" = None,
    split: Split = "own",
    mistakes: int | None = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> "Report":
    """Score a classifier without refitting. `split=None` scores every row."""
    fitted = classifier or builtin()
    if split == "own":
        split = fitted.settings.split
    elif split is not None:
        split = checked("split", split)
    return Report.of(
        score_saved(fitted, source_for(fitted, data, columns, encoding), split, mistakes)
    )


@public()
def save(classifier: Fitted, path: str | os.PathLike[str]) -> None:
    """Write a model file, whole or not at all."""
    storage.save(checked("classifier", classifier), os.fspath(path))


@public()
def load(path: str | os.PathLike[str]) -> "Classifier":
    """Read a model file, and refuse it if any part is missing or malformed."""
    return Classifier.of(storage.load(os.fspath(path)))


class Classifier(Fitted):
    """A trained model. Its methods are the functions of the same names."""

    predict = predict
    evaluate = evaluate
    explain = explain
    save = save

    @classmethod
    def of(cls, fitted: Fitted) -> "Classifier":
        return fitted if isinstance(fitted, cls) else cls(**vars(fitted))

    def __repr__(self) -> str:
        return f"<Classifier: {describe(self)}>"


@dataclass(frozen=True)
class Report(Tabular, Outcome):
    classifier: Classifier

    @classmethod
    def of(cls, outcome: Outcome) -> "Report":
        return cls(**vars(replace(outcome, classifier=Classifier.of(outcome.classifier))))

    def _rows(self) -> list[Row]:
        return [report_row(self)]

    def __repr__(self) -> str:
        role, score = ("test", self.test) if self.test else ("training", self.train)
        return f"<Report: {describe(self.classifier)}; {role} {score.correct} of {score.rows}>"
