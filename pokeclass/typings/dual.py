"""`dual` is a softmax over whole typings, and a small model of which type is written first.

Each class j gets a score s_j = w_j · x + shared · c_j + b_j, where c_j is what the row says
about j. A single class scores s_j + P_jj and a pair s_i + s_j + P_ij. With a second score o of the
same form, P(i is first | the pair) = σ(o_i − o_j).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from pokeclass.core.arrays import Floats, HoldsArrays, Ints, Mask
from pokeclass.core.knobs import Knobs
from pokeclass.core.optimise import MOST_STEPS, Step, lbfgs
from pokeclass.core.posterior import softmax
from pokeclass.typings.chances import TypingChances, members, typing_numbers
from pokeclass.typings.training_clues import TrainingClues, centred, mean

CANDIDATES = {"l2": (2.0, 5.0, 15.0), "shared_l2": (3.0, 10.0, 30.0)}
# Another game may have too few rows to tune on, so it takes these.
CARRIED_KNOBS = {"l2": 15.0, "shared_l2": 10.0}
PAIR_L2, BIAS_L2 = 1.5, 0.3
ORDER_L2, ORDER_SHARED_L2, ORDER_BIAS_L2 = 3.0, 10.0, 0.2
# The one weight that says how common single types are is hardly held back.
_SINGLE_L2 = 0.01
# A game of a dozen rows may have no single type, and no row at all of most types.
CARRIED_SINGLE_L2, CARRIED_BIAS_L2 = 0.2, 1.0
# The Hessian is guessed from this typical p (1 − p).
_CURVATURE = 0.015
_LOWEST_EXPONENT = 300
# A fit stops with this loss per row left to gain. ROUGH ranks knobs, and EXACT repeats anywhere.
ROUGH, EXACT = 3e-5, 1e-9

# A loss takes scores (n, k) and further parameters, and returns its sum and its gradient in each.
_Loss = Callable[[Floats, Floats], tuple[float, Floats, Floats]]


class Clues(NamedTuple):
    """NaN marks what is missing, which then counts as nothing out of the ordinary."""

    columns: Floats  # (n, d)
    shared: Floats  # (n, k, c)

    def centred(self, columns: Floats, shared: Floats) -> "Clues":
        return Clues(centred(self.columns, columns), centred(self.shared, shared))

    def scores(self, per_class: Floats, shared: Floats, bias: Floats) -> Floats:
        per_class, shared = (
            per_class.T.astype(self.columns.dtype, order="C"),
            shared.astype(self.shared.dtype),
        )
        return np.asarray(self.columns @ per_class + np.tensordot(self.shared, shared, 1) + bias)


class Carried(NamedTuple):
    """The penalties pull towards these weights from another game, in place of zero."""

    shared: Floats  # (2, c)
    single: float


class Penalties(NamedTuple):
    """These hold the weights back, beside the knobs."""

    freedom: Floats  # (k, d): the penalty is l2 / freedom², in standardised units
    is_number: Mask  # (d,): only these are standardised
    orders: Mask  # (d,): the columns that the order may go by
    pair_l2: float | None = None  # in place of PAIR_L2
    repeats: float = 1.0  # how many rows are worth one, which scales every penalty
    carried: Carried | None = None
    least_variance: float = 0.0  # at which a shared clue is standardised


@dataclass(frozen=True, eq=False)
class Dual(HoldsArrays):
    """Of each pair of weights, the first is for s and the second for o."""

    column_centre: Floats  # (d,)
    shared_centre: Floats  # (k, c)
    per_class: Floats  # (2, k, d)
    shared: Floats  # (2, c)
    bias: Floats  # (2, k)
    pairs: Floats  # (k, k)

    @classmethod
    def fit(
        cls,
        clues: Clues | TrainingClues,
        penalties: Penalties,
        first: Ints,
        second: Ints,
        knobs: Knobs,
        tolerance: float = EXACT,
        near: Self | None = None,
        ordered: bool = True,
    ) -> Self:
        """`second` repeats `first` for a single type. The search starts from `near`, if given.

        A ROUGH fit multiplies in single precision. Unless `ordered`, the order is left even.
        """
        classes = clues.shared.shape[1]
        is_first, is_second = np.eye(classes)[first], np.eye(classes)[second]
        has = np.maximum(is_first, is_second)
        # Everything learns Normal moves, so a type's clues count from the rows that lack it.
        x = TrainingClues.of(*clues) if isinstance(clues, Clues) else clues
        shared_centre = mean(x.shared, has[:, :, None] == 0)
        x = replace(x, shared=centred(x.shared, shared_centre))
        variances = x.squares() / len(first)
        column_units = penalties.repeats * np.where(penalties.is_number, variances, 1.0)
        shared_units = penalties.repeats * np.maximum(
            (x.shared**2).mean(axis=(0, 1)), penalties.least_variance
        )
        if tolerance >= ROUGH:
            x = x.in_single_precision()

        counts = np.bincount(
            typing_numbers(classes)[first, second], minlength=len(members(classes)[0])
        )
        carried = penalties.carried or Carried(np.zeros((2, len(shared_units))), 0.0)
        on_single, on_bias = (
            (CARRIED_SINGLE_L2, CARRIED_BIAS_L2) if penalties.carried else (_SINGLE_L2, BIAS_L2)
        )
        on_columns = knobs.l2 * column_units / penalties.freedom**2
        on_pairs = np.full(len(counts), (penalties.pair_l2 or PAIR_L2) * penalties.repeats)
        *weights, extra = _minimise(
            x,
            _typing_loss(has, counts),
            (on_columns, knobs.shared_l2 * shared_units, on_bias, np.append(on_pairs, on_single)),
            (0, carried.shared[0], 0, np.append(0 * counts, carried.single)),
            np.append(0.2 * counts, 0.1 * len(first)),
            tolerance,
            (near.per_class[0], near.shared[0], near.bias[0], _extra_weights(near.pairs))
            if near
            else (),
        )
        order = [np.zeros_like(part) for part in weights]
        if ordered:
            two, on_columns = first != second, ORDER_L2 * column_units[penalties.orders]
            order[0][:, penalties.orders], order[1], order[2], _ = _minimise(
                x.among(two, penalties.orders),
                _order_loss((is_first - is_second)[two]),
                (on_columns, ORDER_SHARED_L2 * shared_units, ORDER_BIAS_L2, 0),
                (0, carried.shared[1], 0, 0),
                np.zeros(0),
                tolerance,
            )
        per_class, shared, bias = (np.array(both) for both in zip(weights, order, strict=True))
        return cls(x.centre, shared_centre, per_class, shared, bias, _pair_weights(extra, classes))

    def among(self, classes: Mask, columns: Mask) -> Self:
        """Return the same weights for only some of the classes and columns."""
        return type(self)(
            self.column_centre[columns],
            self.shared_centre[classes],
            self.per_class[:, classes][:, :, columns],
            self.shared,
            self.bias[:, classes],
            self.pairs[classes][:, classes],
        )

    def log_scores(self, clues: Clues) -> Floats:
        """Return ln P(typing) as (n, t), up to a constant in each row."""
        return self._log_scores(clues.centred(self.column_centre, self.shared_centre))

    def typings(self, clues: Clues, temperature: Floats | float = 1.0) -> TypingChances:
        """Divide each typing's chance between its two orders. Rows may differ in temperature."""
        x, classes = clues.centred(self.column_centre, self.shared_centre), len(self.pairs)
        scores, order = (
            self._log_scores(x),
            x.scores(self.per_class[1], self.shared[1], self.bias[1]),
        )
        del clues, x  # the largest arrays, before as many again are made
        # σ(o_i − o_j) = e^o_i / (e^o_i + e^o_j), which spares k² exponentials. A single type
        # always comes first.
        odds = np.exp(np.maximum(order - order.max(axis=1, keepdims=True), -_LOWEST_EXPONENT))
        ordered = softmax(scores / temperature).take(typing_numbers(classes), axis=1)
        ordered *= odds[:, :, None]
        ordered /= odds[:, :, None] + odds[:, None] * ~np.eye(classes, dtype=bool)
        return TypingChances(ordered)

    def terms(self, clues: Clues) -> tuple[Floats, Floats]:
        """Return each clue's part in each class's score for one row, as (k, d) and (k, c)."""
        x = clues.centred(self.column_centre, self.shared_centre)
        return self.per_class[0] * x.columns[0], self.shared[0] * x.shared[0]

    def count_parameters(self) -> int:
        weights = (self.per_class, self.shared, self.bias, np.triu(self.pairs))
        return sum(int(np.count_nonzero(part)) for part in weights)

    def _log_scores(self, x: Clues) -> Floats:
        scores = x.scores(self.per_class[0], self.shared[0], self.bias[0])
        low, high = members(classes := len(self.pairs))
        has = np.maximum(np.eye(classes)[low], np.eye(classes)[high])
        return np.asarray(scores @ has.T + self.pairs[low, high])


def _pair_weights(extra: Floats, classes: int) -> Floats:
    """Build P from a weight for each typing, and a last one that all single types share."""
    return np.asarray(extra[typing_numbers(classes)] + extra[-1] * np.eye(classes))


def _extra_weights(pairs: Floats) -> Floats:
    """Undo `_pair_weights`."""
    low, high = members(len(pairs))
    single = pairs.diagonal().mean()
    return np.append(pairs[low, high] - single * (low == high), single)


def _typing_loss(has: Floats, counts: Ints) -> _Loss:
    """The loss is cross-entropy. With u = eˢ and A = eᴾ, Z = Σ u_i A_ii + ½ Σ_i≠j u_i A_ij u_j."""
    classes = has.shape[1]
    low, high = members(classes)

    def loss(scores: Floats, extra: Floats) -> tuple[float, Floats, Floats]:
        weights = _pair_weights(extra, classes)
        # NumPy reduces along a short last axis slowly, so classes come first from here on.
        u, a = scores.T.copy(), np.exp(weights)
        peak = np.maximum(u.max(axis=0), 0)
        np.exp(u - peak, out=u)
        alone = u * np.outer(a.diagonal(), np.exp(-peak))
        np.fill_diagonal(a, 0)
        paired = u * (a @ u)
        z = alone.sum(axis=0) + paired.sum(axis=0) / 2
        value = (np.log(z) + 2 * peak).sum() - np.vdot(has, scores) - counts @ weights[low, high]
        expected = (u / z) @ u.T * a + np.diag(alone @ (1 / z))
        excess = expected[low, high] - counts
        return value, ((alone + paired) / z).T - has, np.append(excess, excess[low == high].sum())

    return loss


def _order_loss(signs: Floats) -> _Loss:
    """The loss is −ln σ(o_first − o_second)."""

    def loss(scores: Floats, extra: Floats) -> tuple[float, Floats, Floats]:
        margin = np.einsum("nk,nk->n", scores, signs)[:, None]
        return np.logaddexp(0, -margin).sum(), (np.tanh(margin / 2) - 1) / 2 * signs, extra

    return loss


def _minimise(
    x: TrainingClues,
    loss: _Loss,
    penalties: tuple[Floats | float, ...],
    centres: tuple[Floats | float, ...],
    extra_curvature: Floats,
    tolerance: float,
    start: tuple[Floats, ...] = (),
) -> list[Floats]:
    """Return the per-class and shared weights, biases and further parameters of least loss."""
    (rows, classes, channels), width = x.shared.shape, len(x.centre)
    shapes = (classes, width), (channels,), (classes,), extra_curvature.shape
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    flat = x.shared.reshape(rows * classes, channels)

    def joined(*parts: Floats | float) -> Floats:
        return np.concatenate(
            [np.broadcast_to(*p).ravel() for p in zip(parts, shapes, strict=True)]
        )

    def parted(theta: Floats) -> list[Floats]:
        return [p.reshape(s) for p, s in zip(np.split(theta, ends[:-1]), shapes, strict=True)]

    # A column that never varies has no unit, and its weight stays where it is under any penalty.
    penalty = np.maximum(joined(*penalties), np.finfo(float).tiny ** 0.25)
    centre = joined(*centres)

    def objective(theta: Floats) -> tuple[float, Floats]:
        per_class, shared, bias, extra = parted(theta)
        value, slopes, by_extra = loss(x.scores(per_class, shared, bias), extra)
        slopes = slopes.astype(flat.dtype, copy=False)
        gradient = joined(x.pull(slopes), slopes.ravel() @ flat, slopes.sum(axis=0), by_extra)
        value += float(penalty @ (theta - centre) ** 2) / 2
        # A wild trial step may overflow, and must then be refused.
        return value if np.isfinite(value) else np.inf, gradient + penalty * (theta - centre)

    diagonal = penalty + joined(_CURVATURE * x.squares(), 0, _CURVATURE * rows, extra_curvature)
    # The shared clues are much alike, so they get a whole block of the Hessian.
    shared = slice(ends[0], ends[1])
    block = np.linalg.inv(_CURVATURE * flat.T.astype(float) @ flat + np.diag(penalty[shared]))

    def guess(gradient: Floats) -> Floats:
        move = gradient / diagonal
        move[shared] = block @ gradient[shared]
        return move

    theta = joined(*start) if start else centre
    step = Step(theta, *objective(theta))
    steps = islice(lbfgs(objective, step, guess), MOST_STEPS)
    with np.errstate(all="ignore"):
        while step.gradient @ guess(step.gradient) > tolerance * rows and (
            after := next(steps, None)
        ):
            step = after
    return parted(step.theta)
