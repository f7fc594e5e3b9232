"""The findings are kept under one key of a model file, which is null before format 5."""

from dataclasses import replace
from typing import TYPE_CHECKING

from pokeclass.learn.classifier import Classifier
from pokeclass.learn.findings import Findings
from pokeclass.learn.model_file.shapes import Document, keyed, require

if TYPE_CHECKING:
    from pokeclass.core.inference import Inference

_INFERENCE = {"standard_errors": [[(float, str)]], "rank": int, "deviance": (float, None)}
_FINDINGS = {
    "importance": {"features": [[int]], "log_odds": [float]},
    "quantiles": {str: [float]},
    "inference": (_INFERENCE, None),
}
SCHEMA = {"findings": (_FINDINGS, None)}
# A smaller standard error would make z overflow.
_LEAST_ERROR = 1e-100


def to_keys(fitted: Classifier) -> Document:
    if (found := fitted.findings) is None:
        return {"findings": None}
    importance = {"features": list(found.importance), "log_odds": list(found.importance.values())}
    inference = found.inference and keyed(_INFERENCE, found.inference)
    return {
        "findings": {"importance": importance, "quantiles": found.quantiles, "inference": inference}
    }


def with_findings(fitted: Classifier, document: Document) -> Classifier:
    if (part := document["findings"]) is None:
        return fitted
    places, log_odds = part["importance"]["features"], part["importance"]["log_odds"]
    require(
        len(places) == len(log_odds)
        and set(places) <= set(fitted.encoder.sources)
        and all(part["quantiles"].values()),
        "the findings do not fit",
    )
    inference = part["inference"] and _inference(fitted, part["inference"])
    importance = dict(zip(places, log_odds, strict=True))
    return replace(fitted, findings=Findings(importance, part["quantiles"], inference))


def _inference(fitted: Classifier, part: Document) -> "Inference":
    from pokeclass.core.inference import CAUSES, Inference
    from pokeclass.learn.references import References

    errors, width = part["standard_errors"], 1 + len(References.of(fitted).columns)
    require(
        [len(row) for row in errors] == [width] * (len(fitted.types) - 1)
        and all(e in CAUSES if isinstance(e, str) else e > _LEAST_ERROR for r in errors for e in r)
        and 1 <= part["rank"] <= width,
        "the standard errors do not fit",
    )
    return Inference(**part)
