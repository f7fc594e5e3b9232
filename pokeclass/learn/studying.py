"""The findings are worked out once a model is fitted, while its training rows are at hand."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from pokeclass.core.arrays import Floats, Ints, row_blocks
from pokeclass.core.training_set import TrainingSet
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.findings import Findings, Places
from pokeclass.messages import option
from pokeclass.table.rows import Table

if TYPE_CHECKING:
    from pokeclass.core.inference import Inference

C = TypeVar("C", bound=Classifier)

# Importance and quantiles come from a sample of a table that has more cells than this.
_MOST_CELLS, _FEWEST_ROWS = 2**19, 1000
_QUANTILES, _NUMBERS_WITH_QUANTILES = 51, 40
# The information matrix has a cell for each two parameters, and every row adds to every cell.
_MOST_PARAMETERS, _MOST_ADDITIONS = 1000, 3e10
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def with_findings(classifier: C, rows: Table, data: TrainingSet) -> C:
    """`data.x` is the matrix of these training rows."""
    sample = _sample(*data.x.shape)
    x = data.x[sample]
    importance = _importance(classifier, x)
    # A model with no contributions has no ranking of its features, but its pictures need a rug.
    quantiles = _quantiles(classifier, rows, sample, x, importance or classifier.encoder.sources)
    inference = None if why_not_plain(classifier) else _inference(classifier, data)
    return replace(classifier, findings=Findings(importance, quantiles, inference))


def why_not_plain(classifier: Classifier) -> str | None:
    """Say why the fit is no maximum-likelihood logistic regression, and how to get one."""
    settings, knobs = classifier.settings, classifier.knobs
    untuned = option("tune", False)
    if settings.model != "logistic":
        return f"they are for logistic. Train with {option('model', 'logistic')} {untuned}"
    given = [name for name in ("l2", "priors") if getattr(settings, name)]
    dropped = [*map(option, given), *[option("descent")] * bool(settings.descent)]
    is_tuned = knobs.l2 != (settings.l2 or 0) or knobs.temperature != 1 or knobs.second_type_weight
    if dropped:
        remedy = f"without {' or '.join(dropped)}, and with {untuned}"
        return f"this fit is not plain maximum likelihood. Train {remedy}"
    # A blend has no penalty of its own, and tuning may leave its temperature at 1.
    if is_tuned or classifier.tuned:
        return f"this fit is tuned. Train with {option('model', 'logistic')} {untuned}"
    return None


def _sample(rows: int, columns: int) -> Ints:
    """Steps of the golden ratio spread evenly, and fall in with no period that the rows have."""
    size = max(_MOST_CELLS // max(columns, 1), _FEWEST_ROWS)
    if rows <= size:
        return np.arange(rows)
    return np.sort((np.arange(size) * _GOLDEN_RATIO % 1 * rows).astype(np.intp))


def _importance(classifier: Classifier, x: Floats) -> dict[Places, float]:
    """Average what `explain` shows for each row: its likeliest class against the next."""
    model, centre = classifier.model, np.array(classifier.training.spread.mean)
    # In a fold, only one class may be left.
    if len(classifier.types) < 2 or model.terms(x[:1, None], centre) is None:
        return {}
    sources = classifier.encoder.sources
    order = sorted(range(len(sources)), key=sources.__getitem__)
    starts: dict[Places, int] = {}
    for place, column in enumerate(order):
        starts.setdefault(sources[column], place)
    totals, linear = np.zeros(len(starts)), model.linear()
    for part in row_blocks(*x.shape):
        block = x[part]
        second, first = _two_likeliest(classifier, block)
        if linear:
            shares = (linear.weights[first] - linear.weights[second]) * (block - centre)
        else:
            terms, each = model.terms(block[:, None], centre), np.arange(len(block))
            assert terms is not None
            shares = terms[each, first] - terms[each, second]
        totals += np.abs(np.add.reduceat(shares.T[order], list(starts.values()))).sum(axis=1)
    means = classifier.calibrated.apply_temperature(totals / len(x)).tolist()
    return dict(sorted(zip(starts, means, strict=True), key=lambda item: -item[1]))


def _two_likeliest(classifier: Classifier, x: Floats) -> Ints:
    """Return them as (2, n). If there are only two, (2, 1) does for every row, in either order."""
    if len(classifier.types) == 2:
        return np.array([[0], [1]])
    return np.argsort(classifier.calibrated.log_scores(x), axis=1)[:, -2:].T


def _quantiles(
    classifier: Classifier, rows: Table, sample: Ints, x: Floats, ranked: Iterable[Places]
) -> dict[str, tuple[float, ...]]:
    encoder, found = classifier.encoder, dict[str, tuple[float, ...]]()
    numbers = {feature.name for feature in encoder.numbers}
    in_order = dict.fromkeys(place for places in ranked for place in places)
    wanted = [place for place in in_order if encoder.features[place].name in numbers]
    for place in wanted[:_NUMBERS_WITH_QUANTILES]:
        feature, values = encoder.features[place], x[:, encoder.sources.index((place,))]
        if feature.name in encoder.fillings:
            values = values[feature.is_known(rows)[sample]]
        if len(values):
            ranks = np.linspace(0, len(values) - 1, _QUANTILES).round().astype(np.intp)
            found[feature.name] = tuple(np.sort(values)[ranks].tolist())
    return found


def _inference(classifier: Classifier, data: TrainingSet) -> "Inference | None":
    # Imported here, since the lecture's other models start sooner without them.
    from pokeclass.core.inference import Design, infer
    from pokeclass.learn.references import References

    references, linear = References.of(classifier), classifier.model.linear()
    assert linear is not None
    estimates, kept = references.estimates(linear), references.columns
    size = estimates.size
    if not 0 < size <= _MOST_PARAMETERS or len(data.y) * size**2 > _MOST_ADDITIONS:
        return None
    mean = data.shares @ data.moments.means
    return infer(
        Design(data.x, data.y, kept, mean[kept], data.total[np.ix_(kept, kept)]), estimates
    )
