"""A report as JSON and as a CSV row."""

from dataclasses import asdict
from typing import Any

from pokeclass.classifier.settings import KNOB_LIMITS, feature_names
from pokeclass.experiments.runs import Outcome
from pokeclass.experiments.scores import Evaluation, Score
from pokeclass.views.output import Row

_OF_TYPINGS = (
    "typing_accuracy",
    "typing_top3_accuracy",
    "typing_calibration_error",
    "super_effective_rate",
)


def report_json(report: Outcome) -> dict[str, Any]:
    classifier, cv = report.classifier, report.cv
    settings = classifier.settings
    types = report.test.types if report.test else classifier.types
    by_type = dict.fromkeys(types, 0) | classifier.training.by_type
    return {
        "model": settings.model,
        "features": feature_names(settings.features),
        "types": types,
        "data": report.data,
        "split": report.split,
        "tuned": classifier.tuned_knobs,
        **{name: getattr(settings, name) for name in KNOB_LIMITS},
        "priors": dict(priors) if isinstance(priors := settings.priors, tuple) else priors,
        "train": _score(report.train) | {"by_type": by_type},
        "cv": _score(cv) | {"interval": cv.interval, "folds": cv.folds} if cv else None,
        "test": _test(report.test) if report.test else None,
        "notes": report.notes,
    }


def report_row(report: Outcome) -> Row:
    document = report_json(report)
    test, cv = document["test"] or {}, document["cv"] or {}
    low, high = test.get("interval", (None, None))
    counts = ("rows", "correct", "accuracy")
    measures = (
        "baseline",
        "either_type_accuracy",
        "top3_accuracy",
        "log_loss",
        "calibration_error",
    )
    return {
        "model": document["model"],
        "features": "|".join(document["features"]),
        "types": "|".join(document["types"]),
        "data": report.data,
        "split": report.split,
        **{f"train_{name}": document["train"][name] for name in counts},
        **{f"test_{name}": test.get(name) for name in counts},
        "interval_low": low,
        "interval_high": high,
        **{name: test.get(name) for name in measures},
        "move_rule_accuracy": (test.get("move_rule") or {}).get("accuracy"),
        "cv_accuracy": cv.get("accuracy"),
        **{name: test.get(name) for name in _OF_TYPINGS},
        **{name: document[name] for name in KNOB_LIMITS},
        "p_value": test.get("against_best", {}).get("p_value"),
    }


def _score(score: Score) -> dict[str, Any]:
    return {"rows": score.rows, "correct": score.correct, "accuracy": score.accuracy}


def _test(test: Evaluation) -> dict[str, Any]:
    rule = test.move_rule
    document = _score(test) | {
        "by_type": test.by_type,
        "interval": test.interval,
        "baseline": test.baseline,
        "move_rule": _score(rule) | {k: v for k, v in vars(rule).items() if v is not None}
        if rule
        else None,
        "either_type_accuracy": test.either_type_accuracy,
        "top3_accuracy": test.top3_accuracy,
        "log_loss": test.log_loss,
        "calibration_error": test.calibration_error,
        "precision": test.precision,
        "recall": test.recall,
        "confusion": test.confusion,
    }
    if test.typing_accuracy is not None:
        document |= {name: getattr(test, name) for name in _OF_TYPINGS}
    if test.mistakes is not None:
        document["mistakes"] = list(map(asdict, test.mistakes))
    if test.against_best:
        document["against_best"] = asdict(test.against_best)
    return document
